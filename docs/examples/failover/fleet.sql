.title A primary with two replicas has crashed
.defaults gtid_mode=ON
.server primary
.server a read_only=ON
.server b read_only=ON
.replicate primary -> a
.replicate primary -> b

primary> CREATE TABLE orders (id INT PRIMARY KEY, item VARCHAR(20));
primary> INSERT INTO orders VALUES (1, 'tea');
.crash primary
