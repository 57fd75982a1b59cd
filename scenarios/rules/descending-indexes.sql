.title A descending key decides which row a LIMIT takes
.note The rule is on here. Compare --rule descending-indexes=off.
.defaults binlog_format=ROW

CREATE TABLE t (id INT, PRIMARY KEY (id DESC));
INSERT INTO t VALUES (1), (2);
SELECT id FROM t LIMIT 1;
.expect rows (2)
