.title A table of a missing database gives that database's error

SELECT * FROM nope.t;
.expect error 1049
