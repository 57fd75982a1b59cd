.title A column of UUIDs cannot be added
.note "replsim policy show volatile-defaults-cannot-be-added" gives the value of this rule in each release.
CREATE TABLE t (id INT PRIMARY KEY);
ALTER TABLE t ADD token CHAR(36) DEFAULT (UUID());
.expect error 1674
