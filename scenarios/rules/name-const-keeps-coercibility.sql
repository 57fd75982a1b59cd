.title The coercibility of a logged variable
.note "replsim policy show name-const-keeps-coercibility" gives the value of this rule in each release.
SELECT COERCIBILITY(NAME_CONST('v', _latin1 'a' COLLATE latin1_swedish_ci));
.expect rows (0)
