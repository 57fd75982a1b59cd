.title A BEFORE trigger sees the NULL that an INSERT gives an AUTO_INCREMENT column, not 0
.note The rule is off here. Compare --rule trigger-sees-null-auto-value=on.

CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TRIGGER x BEFORE INSERT ON t FOR EACH ROW SET @seen = NEW.id;
INSERT INTO t VALUES (NULL);
SELECT @seen;
.expect rows (0)
