.title Bug#43929's fix let a failed MyISAM statement log the whole transaction as rolled back
.note The rule is on here. Compare --rule every-write-enlists-log=off.
.profile mysql-5.1.37

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
BEGIN;
INSERT INTO t VALUES (1, 0);
INSERT INTO n VALUES (1, 0), (1, 0);
.expect error 1062
COMMIT;
.expect divergence t when every-write-enlists-log=on
.expect consistent when every-write-enlists-log=off
