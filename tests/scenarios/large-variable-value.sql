.title A variable's value above 32 bits does not wrap round
.note Before MySQL 5.1.31, a 32-bit build kept the low bits, here 1. Only the fix is modelled.
.profile mysql-5.1.41

SET SESSION bulk_insert_buffer_size = 4294967297;
SELECT @@bulk_insert_buffer_size;
.expect rows (4294967297)
