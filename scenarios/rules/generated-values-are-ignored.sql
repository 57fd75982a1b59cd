.title MariaDB takes the values that its dumps give for generated columns
.note The rule is on here. Compare --rule generated-values-are-ignored=off.
.profile mariadb-10.11

CREATE TABLE t (id INT, twice INT AS (id * 2) STORED);
SET sql_mode = '';
INSERT INTO t VALUES (1, 2);
.expect affected 1 when generated-values-are-ignored=on
.expect error 1906 when generated-values-are-ignored=off
