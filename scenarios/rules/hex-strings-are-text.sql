.title MySQL counts X'41' as 65
.note "replsim policy show hex-strings-are-text" gives the value of this rule in each release.
SELECT X'41' + 0;
.expect rows (65)
