.title A statement on a temporary table is a lost write if its function changed a real one
.defaults gtid_mode=ON binlog_format=STATEMENT log_bin_trust_function_creators=ON
.server m
.server s
.replicate m -> s

CREATE TABLE calls (n INT);
DELIMITER //
CREATE FUNCTION counted(n INT) RETURNS INT BEGIN INSERT INTO calls VALUES (n); RETURN n; END//
DELIMITER ;
CREATE TEMPORARY TABLE scratch (n INT);
.cut m -> s
INSERT INTO scratch VALUES (counted(1));
.failover m
.expect lost-write
