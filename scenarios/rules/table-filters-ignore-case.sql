.title A filter on audit drops Audit too
.note "replsim policy show table-filters-ignore-case" gives the value of this rule in each release.
.profile mariadb-10.11
.server m
.server s replicate_ignore_table=test.audit
.replicate m -> s

m> CREATE TABLE Audit (id INT);
s> SELECT * FROM Audit;
.expect error 1146
