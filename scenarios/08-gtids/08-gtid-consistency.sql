.title An old application meets gtid_mode=ON
.defaults gtid_mode=ON

source> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
source> CREATE TABLE stats (n INT) ENGINE=MyISAM;

.note A GTID names one group in the log. The MyISAM change would need a group of its own, inside the transaction.
source> BEGIN;
source> INSERT INTO orders VALUES (1);
source> INSERT INTO stats VALUES (1);
.expect error 1785
source> ROLLBACK;

.note The fix: move the table to InnoDB.
source> ALTER TABLE stats ENGINE=InnoDB;
source> BEGIN;
source> INSERT INTO orders VALUES (1);
source> INSERT INTO stats VALUES (1);
source> COMMIT;
.expect consistent
