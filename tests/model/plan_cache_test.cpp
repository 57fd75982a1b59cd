// Statements of one shape share a plan. Each case changes something that a plan depends on between two of them.

#include "tests/support.hpp"

namespace replsim::test {

BOOST_AUTO_TEST_SUITE(shared_plans)

BOOST_AUTO_TEST_CASE(a_literal_that_decides_a_type_is_part_of_the_plan) {
  check_holds(R"(CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(20));
INSERT INTO t VALUES (1, ROUND(1.23456, 2));
INSERT INTO t VALUES (2, ROUND(1.23456, 4));
INSERT INTO t VALUES (3, CONCAT(1 / 3.0));
INSERT INTO t VALUES (4, CONCAT(1.00 / 3.0));
INSERT INTO t VALUES (5, CONCAT(1.0 / 3.0));
SELECT GROUP_CONCAT(v ORDER BY id) FROM t;
.expect rows ('1.23,1.2346,0.3333,0.333333,0.33333')
.expect consistent)");
}

BOOST_AUTO_TEST_CASE(a_list_that_is_looked_up_has_its_own_members) {
  check_holds(R"(CREATE TABLE t (v INT);
INSERT INTO t VALUES (1), (9), (9);
DELETE FROM t WHERE v IN (1, 2, 3, 4, 5, 6, 7, 8);
.expect affected 1
DELETE FROM t WHERE v IN (9, 2, 3, 4, 5, 6, 7, 8);
.expect affected 2)");
}

BOOST_AUTO_TEST_CASE(a_date_constant_is_checked_each_time) {
  check_holds(R"(CREATE TABLE t (d DATE);
DELETE FROM t WHERE d = '2020-01-01';
DELETE FROM t WHERE d = '2020-13-01';
.expect error 1292)");
}

BOOST_AUTO_TEST_CASE(a_plan_ends_with_its_table) {
  check_holds(R"(CREATE TABLE t (a INT, b INT);
INSERT INTO t (b) VALUES (1);
ALTER TABLE t DROP a;
INSERT INTO t (b) VALUES (2);
CREATE TEMPORARY TABLE t (b INT);
INSERT INTO t (b) VALUES (3);
DROP TEMPORARY TABLE t;
CREATE DATABASE other;
CREATE TABLE other.t (b INT);
USE other;
INSERT INTO t (b) VALUES (4);
SELECT GROUP_CONCAT(b) FROM test.t;
.expect rows ('1,2')
.expect consistent)");
}

BOOST_AUTO_TEST_CASE(settings_are_part_of_the_plan) {
  check_holds(R"(CREATE TABLE t (v VARCHAR(20));
INSERT INTO t VALUES (CONCAT(1 / 3));
SET div_precision_increment = 2;
INSERT INTO t VALUES (CONCAT(2 / 3));
SELECT v FROM t;
.expect rows ('0.3333'), ('0.67')
UPDATE t SET v = 'a';
SET sql_safe_updates = 1;
UPDATE t SET v = 'b';
.expect error 1175)",
              "ROW");
}

BOOST_AUTO_TEST_CASE(a_shared_plan_opens_its_tables_again) {
  check_holds(R"(CREATE TABLE t (v INT);
INSERT INTO t VALUES (1);
LOCK TABLES t READ;
INSERT INTO t VALUES (2);
.expect error 1099
m/other> INSERT INTO t VALUES (3);
.expect wait
m> UNLOCK TABLES;)");
}

BOOST_AUTO_TEST_CASE(a_trigger_has_slots_of_its_own) {
  check_holds(R"(CREATE TABLE t (v INT);
CREATE TABLE seen (v INT);
CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW INSERT INTO seen VALUES (NEW.v * 10);
INSERT INTO t VALUES (1), (2);
INSERT INTO t VALUES (3), (4);
SELECT (SELECT GROUP_CONCAT(v) FROM t), (SELECT GROUP_CONCAT(v) FROM seen);
.expect rows ('1,2,3,4', '10,20,30,40')
.expect consistent)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace replsim::test
