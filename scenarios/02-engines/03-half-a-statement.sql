.title A statement fails half-way, and the engines differ
.defaults binlog_format=STATEMENT
.question A table is MyISAM on the source and InnoDB on the replica. Under STATEMENT, the third row of an INSERT is a duplicate. What goes wrong?

source> CREATE TABLE tags (id INT PRIMARY KEY) ENGINE=MyISAM;
.note A move to InnoDB begins on the replica.
replica> ALTER TABLE tags ENGINE=InnoDB;

.note MyISAM keeps the rows before the duplicate, so the statement is logged, with its error. The replica meets the
.note same error, as it expects to, and InnoDB undoes the whole statement.
.fault
source> INSERT INTO tags VALUES (1), (2), (1);
.expect error 1062
.expect replica running
.expect divergence tags

.answer data-differs, statement-fails: The INSERT fails with error 1062 on both servers, so replication keeps running. But MyISAM keeps the first two rows on the source, and InnoDB rolls them back on the replica.
.fix
.note The fix: add the missing rows, and use InnoDB on both servers. A failed statement then leaves no rows, and is not
.note logged.
replica> INSERT INTO tags VALUES (1), (2);
source> ALTER TABLE tags ENGINE=InnoDB;
source> INSERT INTO tags VALUES (3), (4), (3);
.expect error 1062
.expect consistent
