.title LPAD with nothing to pad with
.note "replsim policy show empty-padding-gives-null" gives the value of this rule in each release.
SELECT LPAD('a', 3, '') IS NULL;
.expect rows (0)
