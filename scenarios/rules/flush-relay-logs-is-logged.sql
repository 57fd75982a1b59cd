.title FLUSH RELAY LOGS on a replica is an errant transaction
.note The rule is on here. Compare --rule flush-relay-logs-is-logged=off.
.defaults gtid_mode=ON
.server m
.server s
.replicate m -> s

s> FLUSH RELAY LOGS;
.expect errant-gtid
