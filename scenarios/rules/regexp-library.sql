.title MySQL 5.7 reads \d in a regular expression as the letter d
.note "replsim policy show regexp-library" gives the value of this rule in each release.
SELECT '7' REGEXP '\\d';
.expect rows (1)
