.title A GTID may have a tag
.note The rule is on here. Compare --rule tagged-gtids=off.
.defaults gtid_mode=ON

SET gtid_next = 'AUTOMATIC:batch';
CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
SELECT @@global.gtid_executed;
.expect rows ('00000000-0000-0000-0000-000000000001:batch:1')
