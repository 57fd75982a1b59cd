#!/usr/bin/env bash
# Has each replica apply all that it has received, and then promotes the one that has the most.
set -euo pipefail

# sql PORT STATEMENTS
sql() { mysql --defaults-file="$REPLSIM_OPTION_FILE" --port="$1" --batch --raw --skip-column-names --execute="$2"; }

for port in "$REPLSIM_A_PORT" "$REPLSIM_B_PORT"; do
  received=$(sql "$port" "SELECT received_transaction_set FROM performance_schema.replication_connection_status")
  [[ $(sql "$port" "SELECT WAIT_FOR_EXECUTED_GTID_SET('$received', 30)") == 0 ]]
done

new=$REPLSIM_A_PORT
other=$REPLSIM_B_PORT
on_other=$(sql "$other" "SELECT @@GLOBAL.gtid_executed")
if [[ $(sql "$new" "SELECT GTID_SUBSET('$on_other', @@GLOBAL.gtid_executed)") == 0 ]]; then
  new=$REPLSIM_B_PORT
  other=$REPLSIM_A_PORT
fi

sql "$new" "STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF"
sql "$other" "STOP REPLICA;
  CHANGE REPLICATION SOURCE TO SOURCE_HOST = '$REPLSIM_HOST', SOURCE_PORT = $new, SOURCE_AUTO_POSITION = 1;
  START REPLICA"
