.title A scheduled cleanup job, and a failover
.defaults event_scheduler=ON
.server old
.server new
.replicate old -> new
.question A scheduled event deletes expired sessions, and event_scheduler is on for both servers. What goes wrong after the replica is promoted?

old> CREATE TABLE sessions (id INT PRIMARY KEY, expired BOOL);
.note CREATE EVENT replicates, but the replica's copy is disabled, so that the job does not run on both servers.
old> CREATE EVENT cleanup ON SCHEDULE EVERY 2 SECOND DO DELETE FROM sessions WHERE expired;
new> SELECT status FROM information_schema.events WHERE event_name = 'cleanup';
.expect rows ('REPLICA_SIDE_DISABLED')

.note Promoting the replica does not enable its events. The job's time comes and goes, and no error is logged.
.crash old
new> STOP REPLICA;
new> RESET REPLICA ALL;
new> INSERT INTO sessions VALUES (1, TRUE);
.fault
.advance 5s
new> SELECT COUNT(*) FROM sessions;
.expect rows (1)

.answer other: A replicated event has the status REPLICA_SIDE_DISABLED, and keeps it after a promotion. The cleanup now runs on no server, so expired sessions pile up without any error.
.fix
.note The fix: make ALTER EVENT ... ENABLE a step of every failover. Disable the event on the old source before it rejoins.
new> ALTER EVENT cleanup ENABLE;
.advance 5s
new> SELECT COUNT(*) FROM sessions;
.expect rows (0)
