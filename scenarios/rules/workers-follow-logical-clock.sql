.title Workers apply a transaction
.note "replsim policy show workers-follow-logical-clock" gives the value of this rule in each release.
.defaults replica_parallel_workers=2
CREATE TABLE t (v INT);
.expect consistent
