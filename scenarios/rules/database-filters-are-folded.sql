.title Under lower_case_table_names, MySQL reads a database filter in any letter case
.note The rule is on here. Compare --rule database-filters-are-folded=off.
.server m
.server s lower_case_table_names=1 replicate_do_db=TEST
.replicate m -> s

CREATE TABLE t (id INT PRIMARY KEY);
s> SHOW TABLES;
.expect rows ('t') when database-filters-are-folded=on
.expect no rows when database-filters-are-folded=off
