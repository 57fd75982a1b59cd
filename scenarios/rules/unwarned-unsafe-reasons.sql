.title MySQL 5.1 gives no warning of a trigger that writes an AUTO_INCREMENT table
.note "replsim policy show unwarned-unsafe-reasons" gives the value of this rule in each release.
.profile mysql-5.1.41
.defaults binlog_format=STATEMENT

CREATE TABLE n (id INT PRIMARY KEY, v INT) ENGINE=MyISAM;
CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TRIGGER n_audit AFTER INSERT ON n FOR EACH ROW INSERT INTO audit VALUES (NULL);
INSERT INTO n VALUES (1, 0);
.expect no warning 1592
