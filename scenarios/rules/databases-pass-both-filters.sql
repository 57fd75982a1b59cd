.title A wild filter drops a database that the other filter lets through
.note "replsim policy show databases-pass-both-filters" gives the value of this rule in each release.
.profile mariadb-10.11
.server m
.server s replicate_ignore_db=scratch replicate_wild_do_table=test.%
.replicate m -> s

m> CREATE DATABASE other;
s> USE other;
.expect error 1049
