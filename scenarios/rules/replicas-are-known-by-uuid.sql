.title Two servers with one UUID
.note "replsim policy show replicas-are-known-by-uuid" gives the value of this rule in each release.
.server source
.server replica server_uuid=00000000-0000-0000-0000-000000000001
.replicate source -> replica
CREATE TABLE t (v INT);
.expect replica stopped
