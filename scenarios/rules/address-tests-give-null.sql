.title IS_IPV4 of NULL
.note "replsim policy show address-tests-give-null" gives the value of this rule in each release.
SELECT IS_IPV4(NULL) IS NULL;
.expect rows (1)
