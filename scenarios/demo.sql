.title UUID() gives the replica other tokens
.defaults binlog_format=STATEMENT

CREATE TABLE users (id INT PRIMARY KEY, token CHAR(36));
INSERT INTO users (id) VALUES (1), (2);
UPDATE users SET token = UUID();
