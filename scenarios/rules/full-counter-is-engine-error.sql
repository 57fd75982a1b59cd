.title An AUTO_INCREMENT value that its column cannot hold gives error 167 in every sql_mode
.note The rule is off here. Compare --rule full-counter-is-engine-error=on.

CREATE TABLE t (id TINYINT AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB;
INSERT INTO t VALUES (127);
INSERT INTO t VALUES (NULL);
.expect error 1062
