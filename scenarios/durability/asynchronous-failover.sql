.title A failover loses the commit that no replica had received
.defaults gtid_mode=ON
.include ../trio.topology

m> CREATE TABLE orders (id INT PRIMARY KEY);
.hold s1 receiver
.hold s2 receiver
m> INSERT INTO orders VALUES (1);
.expect no wait
.crash m
.failover m most-received drain
.expect lost-write orders
