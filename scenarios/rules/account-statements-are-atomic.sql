.title A failed CREATE USER makes none of its accounts
.note "replsim policy show account-statements-are-atomic" gives the value of this rule in each release.
CREATE USER a;
CREATE USER a, b;
.expect error 1396
CREATE USER b;
.expect no error
