.title An application that uses MyISAM runs with gtid_mode=ON
.defaults gtid_mode=ON
.question With gtid_mode=ON, one transaction writes to an InnoDB table and then to a MyISAM table. What goes wrong?

source> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE stats (n INT) ENGINE=MyISAM;

.note One transaction gets one GTID. The MyISAM change would have to be logged separately, with a second GTID, so the
.note server refuses it.
source> BEGIN;
source> INSERT INTO orders VALUES (1);
.fault
source> INSERT INTO stats VALUES (1);
.expect error 1785
source> ROLLBACK;

.answer statement-fails: The write to MyISAM fails with error 1785. It would have to be logged apart from the rest of the transaction, and enforce_gtid_consistency forbids that.
.fix
.note The fix: move the table to InnoDB.
source> ALTER TABLE stats ENGINE=InnoDB;
source> BEGIN;
source> INSERT INTO orders VALUES (1);
source> INSERT INTO stats VALUES (1);
source> COMMIT;
.expect consistent
