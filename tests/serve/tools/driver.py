"""PyMySQL against a served fleet: results, waits, accounts, faults and broken clients."""

import datetime
import decimal
import json
import os
import socket
import threading
import time
import unittest

import pymysql
from pymysql.constants import CLIENT, FIELD_TYPE

FLEET = json.loads(os.environ["REPLSIM_JSON"])


def connect(server="m", **options):
    login = {"user": FLEET["user"], "password": FLEET["password"], "database": "shop", "autocommit": True}
    return pymysql.connect(**FLEET["servers"][server], **{**login, **options})


def rows(connection, statement, parameters=None):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def error_of(act):
    try:
        act()
    except pymysql.MySQLError as error:
        return error.args[0]
    return None


class InBackground(threading.Thread):
    def __init__(self, connection, statement):
        super().__init__()
        self.connection, self.statement, self.error = connection, statement, None
        self.start()
        watcher = connect()
        while statement not in [row[7] for row in rows(watcher, "SHOW FULL PROCESSLIST")]:
            time.sleep(0.01)

    def run(self):
        self.error = error_of(lambda: rows(self.connection, self.statement))


class Driver(unittest.TestCase):
    def setUp(self):
        self.m = connect()
        self.is_mariadb = "MariaDB" in self.m.get_server_info()

    def test_values_have_their_types(self):
        cursor = connect("a").cursor()
        cursor.execute("SELECT *, id + 1, NULL FROM items WHERE id = 1")
        added = datetime.datetime(2026, 1, 2, 3, 4, 5, 678000)
        self.assertEqual(cursor.fetchone(), (1, "thé", decimal.Decimal("1.50"), added, b"\0\xff\r\n", 2, None))
        self.assertEqual([(one[1], one[6]) for one in cursor.description[:3]],
                         [(FIELD_TYPE.LONG, False), (FIELD_TYPE.VAR_STRING, False), (FIELD_TYPE.NEWDECIMAL, True)])
        self.assertEqual(rows(connect(charset="latin1"), "SELECT name, 'é' FROM items WHERE id = 1"), [("thé", "é")])

    def test_counts_and_ids(self):
        cursor = self.m.cursor()
        picture = bytes(range(256))
        cursor.execute("INSERT INTO items (name, picture) VALUES ('x\r\ny', %s), ('z', NULL)", [picture])
        new = cursor.lastrowid
        self.assertEqual(rows(connect("b"), "SELECT name, picture FROM items WHERE id = %s", [new]), [("x\r\ny", picture)])
        unchanged = "UPDATE items SET name = name WHERE id <= 2"
        self.assertEqual(cursor.execute(unchanged), 0)
        self.assertEqual(connect(client_flag=CLIENT.FOUND_ROWS).cursor().execute(unchanged), 2)

    def test_several_statements_and_results(self):
        self.assertEqual(error_of(lambda: rows(self.m, "SELECT 1; SELECT 2")), 1064)
        rows(self.m, "CREATE PROCEDURE two() BEGIN SELECT 1; SELECT 2, 3; END")
        cursor = connect(client_flag=CLIENT.MULTI_STATEMENTS).cursor()
        cursor.execute("CALL two(); SELECT 4; SELECT * FROM nowhere; SELECT 5")
        results = [cursor.fetchall()]
        with self.assertRaises(pymysql.ProgrammingError):
            while cursor.nextset():
                results.append(cursor.fetchall())
        self.assertEqual(results, [((1,),), ((2, 3),), (), ((4,),)])

    def test_files_come_only_from_the_client(self):
        with open("stock.txt", "w") as file:
            file.write("50\t1\t5\n50\t2\t6\n")
        rows(connect(local_infile=True), "LOAD DATA LOCAL INFILE 'stock.txt' INTO TABLE stock")
        self.assertEqual(rows(connect("a"), "SELECT SUM(count) FROM stock WHERE shelf = 50"), [(11,)])
        self.assertEqual(error_of(lambda: rows(self.m, "LOAD DATA INFILE 'fleet.sql' INTO TABLE stock")), 1290)
        rows(self.m, "SELECT 1 INTO OUTFILE %s", [os.path.abspath("written")])
        self.assertFalse(os.path.exists("written"))
        self.assertEqual(error_of(lambda: rows(self.m, ".replay fleet.sql -> m")), 1105)

    def test_a_lock_blocks_its_client(self):
        rows(self.m, "BEGIN")
        rows(self.m, "UPDATE stock SET count = 7 WHERE shelf = 1 AND item = 1")
        other = connect()
        statement = "UPDATE stock SET count = count + 1 WHERE shelf = 1 AND item = 1"
        for ending, error in ("KILL QUERY %d" % other.thread_id(), 1317), ("COMMIT", None):
            waiter = InBackground(other, statement)
            rows(self.m, ending)
            waiter.join()
            self.assertEqual(waiter.error, error)
        self.assertEqual(rows(other, "SELECT count FROM stock WHERE shelf = 1 AND item = 1"), [(8,)])

    def test_time_is_real(self):
        start = time.time()
        (before, _), = rows(self.m, "SELECT UNIX_TIMESTAMP(NOW(6)), SLEEP(0.3)")
        self.assertGreaterEqual(time.time() - start, 0.29)
        self.assertAlmostEqual(float(before), start, delta=30)
        rows(self.m, "SET wait_timeout = 1")
        time.sleep(1.2)
        self.assertIn(error_of(lambda: rows(self.m, "SELECT 1")), (2006, 2013))

    def test_kill_rolls_back(self):
        victim = connect()
        rows(victim, "BEGIN")
        rows(victim, "DELETE FROM stock WHERE shelf = 2")
        sleeper = InBackground(victim, "SELECT SLEEP(60)")
        self.m.kill(victim.thread_id())
        sleeper.join()
        self.assertEqual(sleeper.error, 2013)
        self.assertEqual(rows(self.m, "SELECT COUNT(*) FROM stock WHERE shelf = 2 FOR UPDATE"), [(18,)])

    def test_accounts_bind(self):
        rows(self.m, "CREATE USER app IDENTIFIED BY 'pass word'")
        rows(self.m, "GRANT SELECT, INSERT, CREATE VIEW ON shop.* TO app")
        for login in {"password": ""}, {"password": "wrong"}, {"user": "app"}, {"user": "nobody"}:
            self.assertEqual(error_of(lambda: connect(**login)), 1045)
        app = connect(user="app", password="pass word")
        self.assertEqual(rows(app, "SELECT CURRENT_USER()"), [("app@%",)])
        rows(app, "CREATE VIEW own AS SELECT 1")
        for statement, error in ("DELETE FROM stock", 1142), ("USE test", 1044), ("SET GLOBAL read_only = 1", 1227), (".crash m", 1227), \
                ("SHOW CREATE TABLE mysql.db", 1142), ("DESCRIBE mysql.db", 1142):
            self.assertEqual(error_of(lambda: rows(app, statement)), error)
        on_replica = connect("a", user="app", password="pass word")
        self.assertEqual(error_of(lambda: rows(on_replica, "INSERT INTO stock VALUES (60, 1, 1)")), 1290)
        self.assertEqual(error_of(lambda: rows(on_replica, "START TRANSACTION READ WRITE")), 1290)
        self.assertEqual(rows(on_replica, "SELECT definer FROM information_schema.views WHERE table_name = 'own'"), [("app@%",)])

    def test_each_release_has_its_own_words(self):
        old, new = (None, 1193) if self.is_mariadb else (1064, None)
        self.assertEqual(error_of(lambda: rows(self.m, "SHOW SLAVE STATUS")), old)
        self.assertEqual(error_of(lambda: rows(self.m, "SELECT @@replica_net_timeout")), new)
        self.assertEqual(error_of(lambda: rows(self.m, "SHOW ENGINE INNODB STATUS")), 1235)
        self.m.ping(reconnect=False)

    def test_a_crash_drops_and_refuses(self):
        on_replica = connect("b")
        rows(self.m, ".crash b")
        self.assertIn(error_of(lambda: rows(on_replica, "SELECT 1")), (2006, 2013))
        self.assertEqual(error_of(lambda: connect("b")), 2003)
        rows(self.m, "INSERT INTO stock VALUES (70, 1, 1)")
        rows(self.m, ".start b")
        self.assertEqual(rows(connect("b"), "SELECT item FROM stock WHERE shelf = 70"), [(1,)])
        self.assertEqual(error_of(lambda: rows(self.m, ".start b")), 1105)

    def test_a_broken_client_costs_only_itself(self):
        address = FLEET["servers"]["m"]["host"], FLEET["servers"]["m"]["port"]
        with socket.create_connection(address):
            for junk in b"\x05\0\0\x01hello", b"\xff\xff\xff\x01", b"GET / HTTP/1.1\r\n\r\n":
                with socket.create_connection(address) as broken:
                    broken.recv(1000)
                    broken.sendall(junk)
                    self.assertEqual(broken.recv(1000)[4], 0xFF)
            self.assertEqual(rows(self.m, "SELECT LENGTH(%s)", ["x" * 1_000_000]), [(1_000_000,)])


unittest.main()
