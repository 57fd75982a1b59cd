.title Two COLLATE clauses
.note "replsim policy show explicit-collations-must-agree" gives the value of this rule in each release.
SELECT _latin1 'a' COLLATE latin1_swedish_ci = _utf8mb4 'a' COLLATE utf8mb4_general_ci;
.expect error 1267
