.title A long account name
.note "replsim policy show longest-user-name" gives the value of this rule in each release.
CREATE USER reporting_service_readonly_production;
.expect error 1470
