.title FLUSH RELAY LOGS on a replica is an errant transaction
.defaults gtid_mode=ON
.include ../pair.topology

s> FLUSH RELAY LOGS;
.expect errant-gtid
