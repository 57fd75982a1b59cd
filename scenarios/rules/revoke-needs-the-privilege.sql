.title MySQL 8.4 does not revoke what was never granted
.note "replsim policy show revoke-needs-the-privilege" gives the value of this rule in each release.
CREATE USER app;
GRANT SELECT ON test.* TO app;
REVOKE INSERT ON test.* FROM app;
.expect error 1141
