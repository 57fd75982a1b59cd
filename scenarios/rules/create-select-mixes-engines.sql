.title Copying InnoDB into a new MyISAM table under READ COMMITTED
.note The rule is on here. Compare --rule create-select-mixes-engines=off.
.defaults binlog_format=STATEMENT

CREATE TABLE t (id INT PRIMARY KEY) ENGINE=InnoDB;
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
CREATE TABLE n ENGINE=MyISAM SELECT * FROM t;
.expect warning 1592
