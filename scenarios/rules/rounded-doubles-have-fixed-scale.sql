.title The digits of a rounded DOUBLE
.note "replsim policy show rounded-doubles-have-fixed-scale" gives the value of this rule in each release.
.profile mysql-5.7
SELECT CONCAT(ROUND(1.2e0, 2));
.expect rows ('1.20')
