.title Checking a replica with checksums that replicate
.question One price has drifted on the replica. A script stores a checksum of the table on the source, under ROW, and then reads the checksum on both servers. What goes wrong?

source> CREATE TABLE prices (id INT PRIMARY KEY, cents INT);
source> CREATE TABLE checksums (tbl VARCHAR(20) PRIMARY KEY, crc BIGINT);
source> INSERT INTO prices VALUES (1, 100), (2, 200);
replica> SET sql_log_bin = 0;
replica> UPDATE prices SET cents = 99 WHERE id = 1;

.note The script imitates pt-table-checksum, which has each replica repeat the checksum query on its own rows. But under
.note ROW the replica gets only the source's result.
.fault
source/check> REPLACE INTO checksums SELECT 'prices', BIT_XOR(CRC32(CONCAT_WS('#', id, cents))) FROM prices;
source/check> SELECT crc FROM checksums;
.expect rows (1172751497)
replica> SELECT crc FROM checksums;
.expect rows (1172751497)
.expect divergence prices

.answer data-differs, other: Under ROW the replica copies the source's checksum and never reads its own table. The checksums always match, so the check passes while the prices differ.
.fix
.note The fix: log the checksum query as a statement, as pt-table-checksum does. Now the replica's checksum differs.
source/check> SET binlog_format = STATEMENT;
source/check> REPLACE INTO checksums SELECT 'prices', BIT_XOR(CRC32(CONCAT_WS('#', id, cents))) FROM prices;
replica> SELECT crc FROM checksums;
.expect rows (1936561753)
.note Repair the row as pt-table-sync does, with a REPLACE that changes nothing on the source. Then check again.
source/check> REPLACE INTO prices VALUES (1, 100);
source/check> REPLACE INTO checksums SELECT 'prices', BIT_XOR(CRC32(CONCAT_WS('#', id, cents))) FROM prices;
.expect consistent
