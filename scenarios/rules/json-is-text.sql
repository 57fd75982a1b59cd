.title MariaDB keeps a JSON document as it was written
.note The rule is on here. Compare --rule json-is-text=off.
.profile mariadb-10.11

CREATE TABLE t (v JSON);
INSERT INTO t VALUES ('[1,2]');
SELECT v FROM t;
.expect rows ('[1,2]')
