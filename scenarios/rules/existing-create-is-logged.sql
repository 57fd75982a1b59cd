.title CREATE TABLE IF NOT EXISTS is logged though it does nothing
.note The rule is on here. Compare --rule existing-create-is-logged=off.

CREATE TABLE t (id INT PRIMARY KEY, v INT) ENGINE=InnoDB;
CREATE TABLE IF NOT EXISTS t (id INT);
.expect binlog 'CREATE TABLE IF NOT EXISTS'
