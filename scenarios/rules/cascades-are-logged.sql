.title MySQL 9.6 logs the rows that a cascade deletes
.note The rule is on here. Compare --rule cascades-are-logged=off.
.profile mysql-9.6

CREATE TABLE t (id INT PRIMARY KEY);
CREATE TABLE child (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE);
INSERT INTO t VALUES (1);
INSERT INTO child VALUES (1);
DELETE FROM t;
.expect binlog 'BEGIN | Delete_rows: test.child | Delete_rows: test.t | COMMIT' when cascades-are-logged=on
.expect binlog 'BEGIN | Delete_rows: test.t | COMMIT' when cascades-are-logged=off
