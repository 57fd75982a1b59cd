# Percona Toolkit finds the replicas, finds and repairs a drift, and alters a table online.
source "$(dirname "$0")/common.sh"

pt-slave-find --report-format=hostname "$(dsn m)" >found
same 3 "$(grep -cE ":($REPLSIM_M_PORT|$REPLSIM_A_PORT|$REPLSIM_B_PORT)$" found)"
pt-slave-find "$(dsn m)" | grep -c '^ *Slave status *0 seconds behind, running, no errors' | grep -qx 2

pt-heartbeat --database shop --create-table --update --run-time 1 --interval 0.2 "$(dsn m)"
pt-heartbeat --database shop --check --master-server-id 1 "$(dsn a)" | grep -Eq '^[0-9]\.[0-9]+$'

checksum() { pt-table-checksum --databases shop --chunk-size 50 --no-check-binlog-format "$(dsn m)" >sums; }
checksum
on a "SET sql_log_bin = 0; UPDATE shop.stock SET count = 0 WHERE shelf = 7 AND item = 3; DELETE FROM shop.items WHERE id = 2"
checksum && status=0 || status=$?
same 16 "$status"
same $'shop.items\nshop.stock' "$(awk '$3 ~ /^[1-9]/ { print $NF }' sums)"

pt-table-sync --execute --replicate percona.checksums "$(dsn m)" && status=0 || status=$?
same 2 "$status"
same "$(on m "$all_rows")" "$(on a "$all_rows")"
checksum

pt-online-schema-change --execute --chunk-size 50 --alter 'ADD COLUMN note VARCHAR(10) DEFAULT "none"' "$(dsn m),D=shop,t=stock"
same 324 "$(on b "SELECT COUNT(*) FROM shop.stock WHERE note = 'none'")"
