.title A statement fails half-way, and the engines differ
.defaults binlog_format=STATEMENT

source> CREATE TABLE tags (id INT PRIMARY KEY) ENGINE=MyISAM;
.note A move to InnoDB begins on the replica.
replica> ALTER TABLE tags ENGINE=InnoDB;

.note MyISAM keeps the rows before the duplicate, so the statement is logged, with its error. The replica meets the
.note same error, as it expects to, and InnoDB undoes the whole statement.
source> INSERT INTO tags VALUES (1), (2), (1);
.expect error 1062
.expect replica running
.expect divergence tags

.note The fix: the same engine on both. A failed statement then leaves nothing, and is not logged.
replica> INSERT INTO tags VALUES (1), (2);
source> ALTER TABLE tags ENGINE=InnoDB;
source> INSERT INTO tags VALUES (3), (4), (3);
.expect error 1062
.expect consistent
