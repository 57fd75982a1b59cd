# dump.sh CLIENT DUMP_PROGRAM [FLAG...]: a dump that is loaded again gives the same tables.
source "$(dirname "$0")/common.sh"

before=$(on m "$all_rows")
"$2" --defaults-file="$REPLSIM_OPTION_FILE" --single-transaction --routines --events --databases shop "${@:3}" >dump.sql 2>errors
same '' "$(grep -v '^Warning: A partial dump' errors)"
grep -q 'CHANGE .* TO .*LOG_POS=[0-9]' dump.sql
on m 'DROP DATABASE shop'
"$1" --defaults-file="$REPLSIM_OPTION_FILE" <dump.sql
same "$before" "$(on b "$all_rows")"
same $'18\nthé' "$("$1" --defaults-file="$REPLSIM_OPTION_FILE" --default-character-set=utf8mb4 -NB shop -e 'CALL count_items(); SELECT * FROM cheap')"
