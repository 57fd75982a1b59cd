-- The schema that statements.sql is written against.
CREATE DATABASE forum;
USE forum;

CREATE TABLE users (
  id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
  login VARCHAR(30) NOT NULL UNIQUE,
  phone VARCHAR(20) UNIQUE,
  country CHAR(2) NOT NULL,
  karma INT NOT NULL DEFAULT 0,
  score DOUBLE,
  active TINYINT NOT NULL DEFAULT 1,
  last_post INT,
  motto VARCHAR(100),
  settings JSON,
  seen DATETIME,
  KEY by_country (country),
  CONSTRAINT karma_is_sane CHECK (karma > -1000)
);
CREATE TABLE posts (
  id INT AUTO_INCREMENT PRIMARY KEY,
  user_id BIGINT UNSIGNED NOT NULL,
  topic INT NOT NULL,
  position INT NOT NULL,
  title VARCHAR(80) NOT NULL,
  weight DOUBLE NOT NULL DEFAULT 1,
  price DECIMAL(8,2) NOT NULL DEFAULT 0,
  state ENUM('draft','live','hidden') NOT NULL DEFAULT 'draft',
  created DATETIME NOT NULL,
  UNIQUE KEY place (topic, position),
  KEY by_user (user_id),
  FOREIGN KEY (user_id) REFERENCES users (id)
);
CREATE TABLE tags (post_id INT NOT NULL, tag VARCHAR(20) NOT NULL, PRIMARY KEY (post_id, tag));
CREATE TABLE folders (id INT PRIMARY KEY, parent INT, owner INT NOT NULL, FOREIGN KEY (parent) REFERENCES folders (id));
CREATE TABLE totals (user_id BIGINT UNSIGNED PRIMARY KEY, posts INT NOT NULL, title VARCHAR(80));
CREATE TABLE countries (name CHAR(2) PRIMARY KEY, members INT NOT NULL);
CREATE TABLE archive (id INT AUTO_INCREMENT PRIMARY KEY, post_id INT NOT NULL, title VARCHAR(80));
CREATE TABLE events (at DATETIME NOT NULL, kind VARCHAR(10) NOT NULL, amount INT);
CREATE TABLE hits (page VARCHAR(50) PRIMARY KEY, n INT NOT NULL) ENGINE=MyISAM;
CREATE TABLE votes (id INT AUTO_INCREMENT PRIMARY KEY, post_id INT NOT NULL, value INT NOT NULL);
CREATE TABLE vote_log (id INT AUTO_INCREMENT PRIMARY KEY, vote_id INT NOT NULL, value INT);
CREATE TABLE likes (post_id INT NOT NULL, user_id BIGINT UNSIGNED NOT NULL, PRIMARY KEY (post_id, user_id));
CREATE TABLE tokens (id INT PRIMARY KEY, secret CHAR(36));

CREATE VIEW live_posts AS SELECT id, user_id, topic, title FROM posts WHERE state = 'live';
CREATE VIEW some_post AS SELECT id, title FROM posts LIMIT 1;

CREATE TRIGGER vote_added AFTER INSERT ON votes FOR EACH ROW INSERT INTO vote_log (vote_id, value) VALUES (NEW.id, NEW.value);
CREATE TRIGGER vote_changed AFTER UPDATE ON votes FOR EACH ROW INSERT INTO vote_log (vote_id, value) VALUES (NEW.id, NEW.value);
CREATE TRIGGER unliked AFTER DELETE ON likes FOR EACH ROW UPDATE totals SET posts = posts - 1 WHERE user_id = OLD.user_id;
CREATE TRIGGER token_made BEFORE INSERT ON tokens FOR EACH ROW SET NEW.secret = UUID();

DELIMITER ;;
CREATE FUNCTION post_count(who BIGINT UNSIGNED) RETURNS INT READS SQL DATA
  RETURN (SELECT COUNT(*) FROM posts WHERE user_id = who);;
CREATE FUNCTION any_title(who BIGINT UNSIGNED) RETURNS VARCHAR(80) READS SQL DATA
BEGIN
  DECLARE found VARCHAR(80);
  SELECT title INTO found FROM posts WHERE user_id = who LIMIT 1;
  RETURN found;
END;;
CREATE FUNCTION stamp(who INT) RETURNS INT DETERMINISTIC
BEGIN
  UPDATE users SET motto = UUID() WHERE id = who;
  RETURN 1;
END;;
CREATE PROCEDURE touch(who BIGINT UNSIGNED)
BEGIN
  DECLARE made VARCHAR(36) DEFAULT UUID();
  UPDATE users SET motto = made WHERE id = who;
END;;
CREATE PROCEDURE purge_some(which INT, n INT)
  DELETE FROM posts WHERE topic = which LIMIT n;;
DELIMITER ;
