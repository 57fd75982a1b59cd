# serve.sh PROGRAM MEASURE [SECONDS]: prints the figures of one measure of `replsim serve`.
set -euo pipefail
readonly program=$1 example=$(dirname "$0")/../../docs/examples/failover folder=$(mktemp -d -p /dev/shm)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; exec 4<&-; wait; rm -rf "$folder"' EXIT

now_ms() { echo $((${EPOCHREALTIME/./} / 1000)); }

# Sets $port and $password, for the first server.
start_simulated() {
  exec 4< <(exec "$program" serve --json --profile mariadb-10.11 "$@" </dev/null)
  started+=($!)
  local addresses
  read -r addresses <&4
  [[ $addresses =~ \"password\":\"([^\"]*)\"[^}]*\"port\":([0-9]+) ]]
  password=${BASH_REMATCH[1]} port=${BASH_REMATCH[2]}
}

real() { mariadb --no-defaults --socket="$folder/$1/socket" --user=root -e "$2"; }

# start_real COUNT: a source and its replicas, with their data in memory. Sets $port and $password.
start_real() {
  local id
  port=$((20000 + RANDOM % 10000)) password=
  for id in $(seq "$1"); do
    mariadb-install-db --no-defaults --user="$(id -un)" --datadir="$folder/$id" --auth-root-authentication-method=normal >/dev/null 2>&1
    /usr/sbin/mariadbd --no-defaults --user="$(id -un)" --datadir="$folder/$id" --socket="$folder/$id/socket" --bind-address=127.0.0.1 \
      --port=$((port + id - 1)) --server-id="$id" --log-bin --log-slave-updates >/dev/null 2>&1 &
    started+=($!)
  done
  for id in $(seq "$1"); do
    until real "$id" 'DO 0' 2>/dev/null; do sleep 0.02; done
    ((id == 1)) || real "$id" "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = $port, MASTER_USER = 'root'; START REPLICA"
  done
}

oltp() {
  sysbench oltp_read_write --mysql-host=127.0.0.1 --mysql-port="$port" --mysql-user=root --mysql-password="$password" --mysql-db=test \
    --rand-type=uniform "$@"
}

# rate NAME THREADS SECONDS: transactions a second.
rate() { oltp --threads="$2" --time="$3" run | sed -nE "s/^ *transactions:.*\(([0-9.]+) per.*/$1 \1/p"; }

rates() {
  oltp prepare >/dev/null
  for threads in 1 8; do rate "$1_$threads" "$threads" "$2"; done
}

case $2 in
  start)
    { echo '.server s0'; for id in {1..9}; do printf '.server s%s\n.replicate s0 -> s%s\n' "$id" "$id"; done; } >"$folder/ten.sql"
    before=$(now_ms)
    start_simulated "$folder/ten.sql"
    echo "ten_servers_ms $(($(now_ms) - before))"
    ;;
  throughput)
    start_simulated
    rates replsim "${3:-20}"
    start_real 2
    rates mariadb "${3:-20}"
    ;;
  connections)
    start_simulated
    oltp --table-size=100000 prepare >/dev/null
    oltp --table-size=100000 --threads=500 --time="${3:-20}" run | sed -nE 's/^ *transactions:.*\(([0-9.]+) per.*/tps_500 \1/p'
    ;;
  memory)
    start_simulated
    oltp prepare >/dev/null
    oltp --threads=8 --time=$((${3:-600} + 1)) run >/dev/null &
    for tenth in {1..10}; do
      sleep $((${3:-600} / 10))
      awk -v tenth="$tenth" '/^VmRSS/ && (tenth == 1 || tenth % 5 == 0) { print "MiB_at_" tenth "0%", int($2 / 1024) }' "/proc/${started[0]}/status"
    done
    wait $!
    ;;
  trial)
    before=$(now_ms)
    "$program" serve "$example/fleet.sql" --trials 50 -- "$example/careful.sh" >/dev/null
    echo "trial_ms $((($(now_ms) - before) / 50))"
    before=$(now_ms)
    start_real 3
    echo "real_fleet_ms $(($(now_ms) - before))"
    ;;
esac
