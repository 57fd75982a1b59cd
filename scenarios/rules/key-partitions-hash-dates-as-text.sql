.title The KEY partition of a date
.note "replsim policy show key-partitions-hash-dates-as-text" gives the value of this rule in each release.
CREATE TABLE t (d DATE) PARTITION BY KEY (d) PARTITIONS 7;
INSERT INTO t VALUES ('2020-01-02'), ('1999-01-01');
SELECT d FROM t;
.expect no error
