.title A temporary table that a failover leaves behind is no lost write, however its CREATE is laid out
.profile mysql-5.7
.defaults gtid_mode=ON
.server m
.server s
.replicate m -> s
.cut m -> s

m> CREATE
  TEMPORARY TABLE a (v INT);
create /* scratch */ temporary table b (v INT);
CREATE /*!32302 TEMPORARY */ TABLE c (v INT);
.crash m
.failover m
.expect no lost-write
