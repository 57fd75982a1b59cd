.title KILL QUERY ends a SLEEP() early, without an error
.note The rule is on here. Compare --rule killed-sleep-returns=off.

.serve
source/a> SELECT SLEEP(60);
.expect rows (1) when killed-sleep-returns=on
.expect error 1317 when killed-sleep-returns=off
source/b> KILL QUERY ${source/a.id};
