.title MySQL 8 finds that 9 is greater than the string 10
.note "replsim policy show extremes-compare-as-numbers" gives the value of this rule in each release.
SELECT GREATEST(9, '10');
.expect rows ('9')
