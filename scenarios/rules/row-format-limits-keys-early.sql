.title A COMPACT table cannot index 255 characters of utf8mb4
.note "replsim policy show row-format-limits-keys-early" gives the value of this rule in each release.
CREATE TABLE t (v VARCHAR(255), KEY (v)) ROW_FORMAT=COMPACT;
.expect error 1071
