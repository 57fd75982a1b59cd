# mysqltest.sh PROGRAM MEASURE: prints the figures of one measure beside Debian's mariadb-test-run.
set -euo pipefail
readonly program=$(realpath "$1") root=$(realpath "$(dirname "$0")/../..") tree=/usr/share/mysql/mysql-test folder=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$folder"' EXIT

now_ms() { echo $((${EPOCHREALTIME/./} / 1000)); }

# Its servers listen on loopback only.
real_run() {
  (cd "$tree" && perl mariadb-test-run.pl --vardir="$folder/var" --parallel=2 --force --max-test-fail=0 --retry=0 --nowarnings \
    --max-save-datadir=1 --mysqld=--bind-address=127.0.0.1 "$@" 2>&1) || true
}

case $2 in
  suite)
    before=$(now_ms)
    { "$program" run "$tree/suite/rpl" || true; } | tail -n 1 | tr ',:' '\n' | awk '{ print $2, $1 }'
    echo "suite_ms $(($(now_ms) - before))"
    ;;
  sample)
    mapfile -t names < <(awk '!/^#/ && ++count % 10 == 0' "$root/tests/mysqltest/rpl-passing.txt")
    files=("${names[@]/%/.test}")
    before=$(now_ms)
    "$program" run "${files[@]/#/$tree/suite/rpl/t/}" >/dev/null
    echo "tests ${#names[@]}"
    echo "replsim_ms $(($(now_ms) - before))"
    before=$(now_ms)
    echo "real_runs_passed $(real_run --suite=rpl "${names[@]}" | grep -c '\[ pass \]')"
    echo "mariadb_test_run_ms $(($(now_ms) - before))"
    ;;
  exported)
    # The faults of generated scenarios and of the lessons. A test shows its fault if it fails at its first check.
    mkdir -p "$folder/suite/exported/t"
    echo '!include suite/rpl/my.cnf' >"$folder/suite/exported/my.cnf"
    for scenario in "$root"/scenarios/[0-9]*/*.sql; do
      name=$(basename "$scenario" .sql | tr -d '0-9' | tr - _)
      test=$folder/suite/exported/t/lesson$name.test
      # Each lesson is cut after its first expected fault, before the fix.
      sed -E '/^\.expect (divergence|replica .*stopped|errant-gtid|schema-difference)/q' "$scenario" | grep -v '^\.expect' >"$folder/fault.sql"
      "$program" run "$folder/fault.sql" --profile mariadb-10.11 --mtr "$test" >/dev/null 2>&1 || true
      [[ ! -f $test ]] || grep -q '^# This fails' "$test" || rm -f "$test" "${test%.test}.cnf"
    done
    real_run --suite="$folder/suite/exported" >"$folder/log"
    shown=0
    for test in "$folder"/suite/exported/t/*.test; do
      check=$(grep -n -m 1 '^# This fails' "$test" | cut -d : -f 1)
      failure=$(grep -a -A 6 "^CURRENT_TEST: .*$(basename "$test" .test)\$" "$folder/log" | tr '\n' ' ' || true)
      if [[ $failure =~ ("$test at"|mysqltest:\ At)\ line\ ([0-9]+) ]] && ((BASH_REMATCH[2] > check)) &&
        [[ $failure =~ diff_files|SHOW\ CREATE|Wrong\ value\ for\ slave|server_[0-9]\ has\  ]]; then
        ((++shown))
      else
        echo "$(basename "$test") did not fail at its check: ${failure:0:500}" >&2
      fi
    done
    echo "exported $(find "$folder/suite" -name '*.test' | wc -l)"
    echo "showed_their_fault $shown"
    ;;
esac
