.title Creating a database that is there already
.note The rule is on here. Compare --rule existing-database-counts=off.

CREATE DATABASE IF NOT EXISTS test;
.expect affected 1
