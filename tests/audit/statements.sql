-- Each statement follows its verdict under STATEMENT on mysql-8.4, and "warns" if a real server warns of it. The
-- verdicts are model-labelled.

-- safe warns
UPDATE users SET karma = 1 WHERE id = '5' LIMIT 1;
-- safe warns
UPDATE users SET karma = 2 WHERE phone = '555' AND active = 1 LIMIT 1;
-- diverges warns
UPDATE users SET karma = 3 WHERE phone IS NULL LIMIT 1;
-- diverges warns
UPDATE users SET karma = 4 ORDER BY phone LIMIT 1;
-- safe warns
UPDATE users SET karma = 5 WHERE phone IS NOT NULL ORDER BY phone LIMIT 1;
-- diverges warns
UPDATE users SET motto = 'x' WHERE login = 0 LIMIT 1;
-- safe warns
DELETE FROM posts WHERE topic = 1 ORDER BY position DESC LIMIT 100;
-- diverges warns
DELETE FROM posts WHERE state = 'draft' ORDER BY position LIMIT 100;
-- diverges warns
DELETE FROM posts WHERE id IN (1, 2) LIMIT 1;
-- diverges warns
DELETE FROM posts WHERE id = 1 OR id = 2 LIMIT 1;
-- diverges warns
DELETE FROM posts WHERE created < NOW() - INTERVAL 30 DAY LIMIT 5000;
-- diverges warns
DELETE FROM posts WHERE title LIKE 'spam%' AND created BETWEEN '2026-01-01' AND '2026-02-01' LIMIT 10;
-- diverges warns
DELETE FROM events WHERE kind = 'click' LIMIT 1000;
-- diverges warns
DELETE FROM events ORDER BY at LIMIT 1000;
-- diverges warns
UPDATE users SET active = 0 WHERE settings->>'$.plan' = 'trial' LIMIT 1;
-- diverges warns
UPDATE posts SET state = 'live' WHERE state = 'draft' ORDER BY RAND() LIMIT 1;
-- diverges warns
UPDATE users SET karma = karma + 1 WHERE active AND NOT EXISTS (SELECT 1 FROM posts WHERE posts.user_id = users.id) LIMIT 1;
-- diverges warns
DELETE FROM posts WHERE id IN (SELECT id FROM (SELECT id FROM posts WHERE state = 'hidden' LIMIT 10) AS doomed);
-- safe warns
DELETE FROM posts WHERE id IN (SELECT id FROM (SELECT id FROM posts WHERE state = 'hidden' ORDER BY id LIMIT 10) AS doomed);
-- diverges warns
UPDATE users SET last_post = (SELECT id FROM posts WHERE user_id = users.id ORDER BY created DESC LIMIT 1);
-- safe warns
UPDATE users SET seen = (SELECT created FROM posts WHERE user_id = users.id ORDER BY created DESC LIMIT 1);
-- safe warns
UPDATE users SET last_post = (SELECT MAX(id) FROM posts WHERE user_id = users.id);
-- safe warns
UPDATE users SET active = 1 WHERE EXISTS (SELECT 1 FROM posts WHERE user_id = users.id LIMIT 1);
-- diverges warns
UPDATE users SET score = (SELECT SUM(weight) FROM posts WHERE user_id = 3) WHERE id = 3;
-- safe warns
UPDATE users SET score = (SELECT AVG(price * 2) FROM posts WHERE user_id = 3) WHERE id = 3;
-- safe warns
UPDATE users SET motto = (SELECT GROUP_CONCAT(title ORDER BY id) FROM posts WHERE user_id = 3) WHERE id = 3;
-- diverges warns
UPDATE users SET motto = (SELECT GROUP_CONCAT(title ORDER BY created) FROM posts WHERE user_id = 3) WHERE id = 3;
-- diverges warns
UPDATE users SET motto = (SELECT title FROM some_post) WHERE id = 3;

-- safe warns
UPDATE posts p JOIN users u ON u.id = p.user_id SET p.title = u.login WHERE u.country = 'se';
-- safe warns
UPDATE users u JOIN posts p ON p.user_id = u.id SET u.active = 1 WHERE p.state = 'live';
-- diverges warns
UPDATE users u JOIN posts p ON p.user_id = u.id SET u.karma = u.karma + p.position;
-- safe
UPDATE totals t LEFT JOIN (SELECT user_id, COUNT(*) AS n FROM posts GROUP BY user_id) c USING (user_id) SET t.posts = COALESCE(c.n, 0);
-- diverges
UPDATE totals t JOIN live_posts p ON p.user_id = t.user_id SET t.title = p.title;
-- safe
DELETE t FROM tags t LEFT JOIN posts p ON p.id = t.post_id WHERE p.id IS NULL;
-- diverges
UPDATE posts SET position = position - 1 WHERE topic = 4 AND position > 2;
-- safe
UPDATE posts SET position = position + 1 WHERE topic = 4 AND position > 2 ORDER BY position DESC;
-- safe
UPDATE posts SET topic = 5 WHERE topic = 4;
-- diverges warns
UPDATE IGNORE users SET phone = '555' WHERE country = 'se';
-- safe warns
UPDATE IGNORE users SET karma = 0 WHERE country = 'se';
-- safe
UPDATE users SET karma = (@rank := @rank + 1) ORDER BY score DESC, id;
-- diverges
UPDATE users SET karma = (@rank := @rank + 1) ORDER BY score DESC;
-- safe
UPDATE users SET karma = (@last := karma + 1) WHERE country = 'se';
-- safe
UPDATE hits SET n = LAST_INSERT_ID(n + 1) WHERE page = 'home';
-- safe warns
UPDATE users SET score = RAND() ORDER BY id;
-- diverges warns
UPDATE users SET motto = @@hostname WHERE id = 1;
-- diverges warns
UPDATE users SET motto = USER() WHERE id = 1;
-- unknown warns
UPDATE users SET motto = VERSION() WHERE id = 1;
-- safe
UPDATE users SET karma = CONNECTION_ID(), seen = UTC_TIMESTAMP() WHERE id = 1;
-- diverges warns
INSERT INTO events VALUES (SYSDATE(), 'login', 1);
-- safe warns
INSERT INTO events VALUES (NOW(), 'a', RAND() * 10), (NOW(), 'b', RAND() * 10);

-- safe warns
INSERT INTO users (login, country) VALUES ('ann', 'se') ON DUPLICATE KEY UPDATE karma = karma + 1;
-- unknown warns
INSERT INTO users (login, phone, country) VALUES ('ann', '555', 'se') ON DUPLICATE KEY UPDATE karma = karma + 1;
-- diverges warns
INSERT INTO users (id, login, country) VALUES (7, 'ann', 'se') ON DUPLICATE KEY UPDATE karma = karma + 1;
-- safe warns
INSERT INTO users (login, phone, country) VALUES ('ann', '555', 'se') ON DUPLICATE KEY UPDATE id = id;
-- safe
REPLACE INTO users (login, phone, country) VALUES ('ann', '555', 'se');
-- safe
INSERT INTO totals (user_id, posts) SELECT user_id, COUNT(*) FROM posts GROUP BY user_id;
-- safe warns
REPLACE INTO totals (user_id, posts) SELECT user_id, COUNT(*) FROM posts GROUP BY user_id;
-- diverges warns
REPLACE INTO totals SELECT user_id, 1, title FROM posts;
-- diverges warns
INSERT IGNORE INTO totals SELECT user_id, 1, title FROM posts WHERE state = 'live';
-- diverges warns
INSERT INTO totals SELECT user_id, 1, title FROM posts ON DUPLICATE KEY UPDATE title = VALUES(title);
-- safe warns
INSERT IGNORE INTO likes SELECT post_id, 5 FROM tags WHERE tag = 'news';
-- diverges
INSERT INTO countries SELECT country, COUNT(*) FROM users GROUP BY country;
-- diverges
INSERT INTO totals SELECT user_id, COUNT(*), ANY_VALUE(title) FROM posts GROUP BY user_id;
-- diverges warns
INSERT INTO archive (post_id, title) SELECT id, title FROM posts WHERE state = 'hidden';
-- diverges warns
INSERT INTO archive (post_id, title) SELECT id, title FROM posts ORDER BY id;
-- safe warns
INSERT INTO archive (id, post_id, title) SELECT id, id, title FROM posts WHERE state = 'hidden';
-- safe warns
INSERT INTO archive (post_id) SELECT MAX(id) FROM posts;
-- diverges warns
INSERT INTO events SELECT created, 'post', id FROM posts ORDER BY created LIMIT 1 OFFSET 20;
-- diverges warns
CREATE TABLE sample AS SELECT id FROM posts LIMIT 10;
-- safe
CREATE TABLE copy AS SELECT * FROM posts;
-- safe
ALTER TABLE tags ADD COLUMN note VARCHAR(10);

-- diverges warns
INSERT INTO votes (post_id, value) VALUES (1, 1);
-- safe warns
UPDATE votes SET value = 7 WHERE id = 1;
-- diverges warns
UPDATE votes SET value = 7 WHERE post_id = 1;
-- safe
DELETE FROM likes WHERE post_id = 1;
-- diverges warns
INSERT INTO tokens (id) VALUES (9);
-- safe warns
UPDATE users SET karma = post_count(id);
-- diverges warns
UPDATE totals SET title = any_title(1) WHERE user_id = 1;
-- diverges warns
SELECT stamp(1);
-- safe
SELECT post_count(1), any_title(1);
-- safe
CALL touch(1);
-- diverges warns
CALL purge_some(1, 1);
-- unknown
DELETE FROM folders WHERE owner = 1;
-- safe
SELECT id, ROW_NUMBER() OVER (ORDER BY karma) FROM users;
-- unknown warns
UPDATE users SET motto = (SELECT GROUP_CONCAT(DISTINCT topic ORDER BY id) FROM posts) WHERE id = 1;
-- safe warns
UPDATE users SET motto = (SELECT GROUP_CONCAT(DISTINCT topic ORDER BY topic) FROM posts) WHERE id = 2;
