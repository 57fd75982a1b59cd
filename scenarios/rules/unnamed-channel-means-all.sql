.title STOP REPLICA without a channel
.note "replsim policy show unnamed-channel-means-all" gives the value of this rule in each release.
.server a
.server b
.server hub
.replicate a -> hub
.replicate b -> hub channel=second
hub> STOP REPLICA;
b> CREATE TABLE t (v INT);
hub> SELECT * FROM t;
.expect error 1146
hub> START REPLICA;
a> DO 1;
