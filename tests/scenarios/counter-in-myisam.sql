.title Two transactions that agree in the order written, and not in another
.server m
.server s
.replicate m -> s

m> CREATE TABLE orders (id INT PRIMARY KEY) ENGINE=InnoDB;
m> CREATE TABLE stats (n INT) ENGINE=MyISAM;
m> INSERT INTO stats VALUES (1);
.note Try: replsim explore counter-in-myisam.sql --set binlog_format=STATEMENT
.concurrent
m/a> BEGIN;
m/a> INSERT INTO orders VALUES (1);
m/a> UPDATE stats SET n = n + 1;
m/a> COMMIT;
m/b> UPDATE stats SET n = n * 10;
.end
.expect consistent
