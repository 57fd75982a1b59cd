.title An account from 5.7 stops a replica on 8.4
.note "replsim policy show accounts-logged-with-plugin" gives the value of this rule in each release.
.server m profile=mysql-5.7
.server s
.replicate m -> s

m> CREATE USER app IDENTIFIED BY 'an example';
.expect replication-stopped
