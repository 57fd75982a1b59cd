# real_replica.sh FOLDER: the real server that is installed there follows m to equal tables, by position and by GTID.
source "$(dirname "$0")/common.sh"

options=(--no-defaults --user="$(id -un)" --datadir="$PWD/data")
if [[ $(on m 'SELECT VERSION()') == *MariaDB* ]]; then
  "$1/bin/mariadb-install-db" "${options[@]}" --auth-root-authentication-method=normal --skip-test-db >log 2>&1
  server=("$1/sbin/mariadbd" "${options[@]}")
  reader=$1/bin/mariadb-binlog change='CHANGE MASTER TO' word=MASTER by_position='MASTER_USE_GTID = no' by_gtid='MASTER_USE_GTID = slave_pos'
else
  "$1/bin/mysqld" "${options[@]}" --initialize-insecure >log 2>&1
  server=("$1/bin/mysqld" "${options[@]}" --mysqlx=OFF --gtid-mode=ON --enforce-gtid-consistency=ON)
  reader=$1/bin/mysqlbinlog change='CHANGE REPLICATION SOURCE TO' word=SOURCE by_position='SOURCE_AUTO_POSITION = 0' by_gtid='SOURCE_AUTO_POSITION = 1'
fi
"${server[@]}" --skip-networking --socket="$PWD/socket" --server-id=77 --report-host=real >log 2>&1 &
trap "kill -9 $!" EXIT

real() { mariadb --no-defaults --socket="$PWD/socket" --user=root --default-character-set=utf8mb4 -NB -e "$1"; }

await_equal_tables() {
  local file position
  read -r file position _ < <(on m 'SHOW BINARY LOGS' | tail -1)
  [[ $(real "SELECT ${word}_POS_WAIT('$file', $position, 60)") =~ ^[0-9] ]] || { real 'SHOW REPLICA STATUS'; exit 1; }
  same "$(on m "$all_rows")" "$(real "$all_rows")"
}

for _ in $(seq 600); do real 'DO 0' 2>/dev/null && break || sleep 0.1; done
on m "CREATE USER repl IDENTIFIED BY 'secret'; GRANT REPLICATION SLAVE ON *.* TO repl"
real "$change ${word}_HOST = '$REPLSIM_HOST', ${word}_PORT = $REPLSIM_M_PORT, ${word}_USER = 'repl', ${word}_PASSWORD = 'secret',
  ${word}_HEARTBEAT_PERIOD = 0.05, $by_position; START REPLICA"
await_equal_tables
# The account's hash is one that the real server accepts.
mariadb --no-defaults --socket="$PWD/socket" --user=repl --password=secret -e 'DO 0'

on m "UPDATE shop.items SET price = id / 3; FLUSH BINARY LOGS; DELETE FROM shop.stock WHERE item > 9"
await_equal_tables
real 'STOP REPLICA'
on m "SET binlog_format = STATEMENT; INSERT INTO shop.items (name, added) VALUES (LEFT(RAND(), 9), NOW(3))"
real 'START REPLICA'
await_equal_tables

real 'STOP REPLICA'
on m '.restart m'
on m "UPDATE shop.stock SET count = count + 1"
real "$change $by_gtid; START REPLICA"
await_equal_tables
on m "INSERT INTO shop.stock VALUES (99, 1, 1)"
await_equal_tables
on m 'SHOW PROCESSLIST' | grep -q 'repl.*Binlog Dump'

"$reader" --no-defaults --read-from-remote-server --host="$REPLSIM_HOST" --port="$REPLSIM_M_PORT" --user=repl --password=secret \
  --to-last-log --verify-binlog-checksum -v "$(on m 'SHOW BINARY LOGS' | head -1 | cut -f1)" >events 2>log
grep -q '###   @1=99' events
