#!/usr/bin/env bash
# Promotes a, and points b at it. It works whenever neither replica is behind.
set -euo pipefail

# sql PORT STATEMENTS
sql() { mysql --defaults-file="$REPLSIM_OPTION_FILE" --port="$1" --batch --raw --skip-column-names --execute="$2"; }

new=$REPLSIM_A_PORT
other=$REPLSIM_B_PORT

sql "$new" "STOP REPLICA; RESET REPLICA ALL; SET GLOBAL read_only = OFF"
sql "$other" "STOP REPLICA;
  CHANGE REPLICATION SOURCE TO SOURCE_HOST = '$REPLSIM_HOST', SOURCE_PORT = $new, SOURCE_AUTO_POSITION = 1;
  START REPLICA"
