# Sourced by each script of this folder, which `replsim serve fleet.sql --` runs in an empty folder.
set -euo pipefail

# on SERVER STATEMENTS
on() {
  local port=REPLSIM_${1^^}_PORT
  mariadb --defaults-file="$REPLSIM_OPTION_FILE" --port="${!port}" --default-character-set=utf8mb4 -NB -e "$2"
}

# same WANTED FOUND
same() {
  [[ $1 == "$2" ]] || { printf 'line %s: wanted "%s", found "%s"\n' "${BASH_LINENO[0]}" "$1" "$2" >&2; exit 1; }
}

# dsn SERVER: as Percona Toolkit takes it.
dsn() {
  local port=REPLSIM_${1^^}_PORT
  echo "h=$REPLSIM_HOST,P=${!port},u=root,p=$REPLSIM_PASSWORD"
}

readonly all_rows='SELECT id, name, price, added, HEX(picture) FROM shop.items ORDER BY id; SELECT * FROM shop.stock ORDER BY 1, 2'
