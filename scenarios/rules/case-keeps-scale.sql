.title The scale of a CASE
.note "replsim policy show case-keeps-scale" gives the value of this rule in each release.
SELECT CONCAT('', CASE WHEN 1 THEN 1 ELSE 0.5 END), CASE WHEN 1 THEN 1 ELSE 0.5 END;
.expect rows ('1', 1)
