.title MySQL 8 refuses a latitude beyond the pole
.note The rule is reference-systems here. Compare --rule spatial-checks=well-formed.

SELECT ST_AsText(ST_GeomFromText('POINT(100 0)', 4326));
.expect error 3617
