.title A replica that leaves out the mysql schema is promoted
.server old
.server new replicate_wild_ignore_table=mysql.%
.replicate old -> new
.question The replica filters out the mysql schema, and an audit trigger has an account of its own as its DEFINER. What goes wrong after the replica is promoted?

.note CREATE USER and GRANT change tables of the mysql schema, so the replica skips them. It does get the trigger.
old> CREATE USER auditor@localhost;
old> GRANT ALL ON test.* TO auditor@localhost;
old> CREATE TABLE orders (id INT PRIMARY KEY);
old> CREATE TABLE audit (id INT PRIMARY KEY);
old> CREATE DEFINER = auditor@localhost TRIGGER note AFTER INSERT ON orders
       FOR EACH ROW INSERT INTO audit VALUES (NEW.id);
.note Row events fire no triggers on a replica, so the missing account does no harm yet.
old> INSERT INTO orders VALUES (1);
.expect replica running
.expect no divergence

.note After the promotion, the trigger runs on this server for the first time.
.stop old
new> STOP REPLICA;
new> RESET REPLICA ALL;
.fault
new> INSERT INTO orders VALUES (2);
.expect error 1449

.answer statement-fails: A trigger runs with the privileges of its DEFINER, and the filter kept that account from the replica. After the promotion, every INSERT into orders fails with error 1449.
.fix
.note The fix: create the account and its grants. Replicate accounts to every replica that may be promoted.
new> CREATE USER auditor@localhost;
new> GRANT ALL ON test.* TO auditor@localhost;
new> INSERT INTO orders VALUES (2);
new> SELECT id FROM audit ORDER BY id;
.expect rows (1), (2)
