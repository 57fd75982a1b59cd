.title MIXED chooses a format for each statement
.defaults binlog_format=MIXED

source> CREATE TABLE players (id INT PRIMARY KEY, score INT, place INT, token CHAR(36));
source> INSERT INTO players (id, score) VALUES (1, 30), (2, 10);

.note MIXED logs text, and turns to rows for a statement that the server knows to be unsafe, such as this one.
source> UPDATE players SET token = UUID();
.expect binlog 'BEGIN | Update_rows: test.players | COMMIT'

.note The replica gets an index for its reports, which changes the order in which it reads rows.
replica> CREATE INDEX by_score ON players (score);

.note A counter in a user variable depends on that order. It is not on the server's list, so it is logged as text.
source> SET @n = 0;
source> UPDATE players SET place = (@n := @n + 1) WHERE score > 0;
.expect no warning 1592
.expect divergence players

.note The fix: say which order you mean, down to a unique key. Here that changes no row on the source, and puts the
.note replica's right. Or use ROW, which relies on no list.
source> SET @n = 0;
source> UPDATE players SET place = (@n := @n + 1) WHERE score > 0 ORDER BY score DESC, id;
.expect consistent
