.title MIXED chooses a format for each statement
.defaults binlog_format=MIXED
.question Under MIXED, the source ranks players with a counter in a user variable, and the replica has an extra index. What goes wrong?

source> CREATE TABLE players (id INT PRIMARY KEY, score INT, place INT, token CHAR(36));
source> INSERT INTO players (id, score) VALUES (1, 30), (2, 10);

.note MIXED logs statements, and switches to rows for a statement that the server knows to be unsafe, such as this one.
source> UPDATE players SET token = UUID();
.expect binlog 'BEGIN | Update_rows: test.players | COMMIT'

.note The replica gets an index for its reports, which changes the order in which it reads rows.
replica> CREATE INDEX by_score ON players (score);

.note A counter in a user variable depends on that order. The server does not count it as unsafe, so it logs the
.note statement.
source> SET @n = 0;
.fault
source> UPDATE players SET place = (@n := @n + 1) WHERE score > 0;
.expect no warning 1592
.expect divergence players

.answer data-differs: MIXED does not know that the counter depends on row order, so it logs the statement with no warning. The replica reads the rows through its own index and gives the players other places.
.fix
.note The fix: add an ORDER BY that ends in a unique key. Here that changes no row on the source, and corrects the rows
.note on the replica. Or use ROW, which does not depend on the server recognizing unsafe statements.
source> SET @n = 0;
source> UPDATE players SET place = (@n := @n + 1) WHERE score > 0 ORDER BY score DESC, id;
.expect consistent
