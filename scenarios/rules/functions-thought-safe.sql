.title MySQL 5.1 logs SYSDATE() as text even under MIXED
.note "replsim policy show functions-thought-safe" gives the value of this rule in each release.
.profile mysql-5.1.41
.defaults binlog_format=MIXED

CREATE TABLE visits (at DATETIME);
INSERT INTO visits VALUES (SYSDATE());
.expect divergence visits
