-- What the real servers ran to write the logs in this folder. It has every type of column and most types of event.
SET NAMES utf8mb4;
SET time_zone = '+00:00', sql_mode = '', binlog_format = ROW;
CREATE DATABASE every;
USE every;
CREATE TABLE numbers (id INT PRIMARY KEY, t TINYINT, tu TINYINT UNSIGNED, s SMALLINT, m MEDIUMINT, mu MEDIUMINT UNSIGNED,
  b BIGINT, bu BIGINT UNSIGNED, d DECIMAL(30,10), d0 DECIMAL(5,0), f FLOAT, r DOUBLE, bits BIT(11), y YEAR);
INSERT INTO numbers VALUES
  (1, -128, 255, -32768, -8388608, 16777215, -9223372036854775808, 18446744073709551615, -12345678901234567890.0123456789, -99999, 1.5, -2.25e100, b'10000000001', 2155),
  (2, 127, 0, 32767, 8388607, 0, 9223372036854775807, 0, 0.0000000001, 0, -0.25, 0.1, b'0', 0),
  (3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE TABLE times (id INT PRIMARY KEY, d DATE, t TIME, t2 TIME(2), t6 TIME(6), dt DATETIME, dt3 DATETIME(3), ts TIMESTAMP NULL, ts6 TIMESTAMP(6) NULL);
INSERT INTO times VALUES
  (1, '9999-12-31', '-838:59:59', '-00:00:00.01', '838:59:58.999999', '1000-01-01 00:00:00', '2026-02-28 23:59:59.999', '2038-01-19 03:14:07', '1970-01-01 00:00:01.000001'),
  (2, '0000-00-00', '00:00:00', '12:00:00.50', '-01:02:03.000004', '0000-00-00 00:00:00', NULL, '0000-00-00 00:00:00', NULL);
CREATE TABLE texts (id INT PRIMARY KEY, c CHAR(100) CHARACTER SET utf8mb4, l VARCHAR(10) CHARACTER SET latin1, v VARCHAR(300) CHARACTER SET utf8mb4,
  fixed BINARY(4), vb VARBINARY(8), tt TINYTEXT CHARACTER SET utf8mb4, mb MEDIUMBLOB, e ENUM('a', 'b'), st SET('x', 'y', 'z'), j JSON, g POINT);
INSERT INTO texts VALUES
  (1, 'Mei 🌸', 'café', REPEAT('ß', 290), X'4100', X'004142', 'it''s', X'00', 'b', 'x,z', '{"a": [1, 2.5, true, null], "bb": "c"}', ST_GeomFromText('POINT(0 0)')),
  (2, '', '', '', '', '', '', '', 'a', '', '[]', NULL);
UPDATE texts SET j = JSON_SET(j, '$.bb', 'd'), e = 'a' WHERE id = 1;
SET binlog_row_image = MINIMAL;
UPDATE numbers SET t = 5 WHERE id = 3;
DELETE FROM times WHERE id = 2;
SET binlog_row_image = NOBLOB;
UPDATE texts SET l = 'é' WHERE id = 2;
SET binlog_row_image = FULL, binlog_format = STATEMENT;
CREATE TABLE notes (id INT PRIMARY KEY AUTO_INCREMENT, v VARCHAR(40) CHARACTER SET utf8mb4);
SET @text = 'naïve', @number = 1.50, @whole = -7;
INSERT INTO notes (v) VALUES (@text), (@number), (@whole);
INSERT INTO notes (v) VALUES (LAST_INSERT_ID()), (FLOOR(RAND() * 1000));
XA START 'x';
UPDATE notes SET v = NOW() WHERE id = 1;
XA END 'x';
XA PREPARE 'x';
XA COMMIT 'x';
