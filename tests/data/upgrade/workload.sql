SELECT @@tx_isolation;
SHOW SLAVE STATUS;
SELECT id FROM item WHERE made = '';
UPDATE item SET name = LEFT(PASSWORD(name), 20) WHERE id = 1;
DELETE FROM note WHERE id = 7;
