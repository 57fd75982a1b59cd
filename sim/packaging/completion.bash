# Bash completion for replsim. It reads the program's own --help, so it knows every command and flag.

_replsim() {
  local program=$1 word=$2 previous=$3 command=() help words
  ((COMP_CWORD < 2)) || command=("${COMP_WORDS[1]}")
  [[ ${command[*]} != policy ]] || ((COMP_CWORD < 3)) || command+=("${COMP_WORDS[2]}")
  help=$("$program" "${command[@]}" --help 2>/dev/null)
  if [[ $previous == --profile ]]; then
    words=$("$program" policy list | grep -oE '\b(mysql|mariadb)-[0-9.]*[0-9]' | sort -u)
  elif [[ $word == -* ]]; then
    words=$(grep -oE '^  -[^ ]+' <<<"$help" | grep -oE -- '--[a-z-]+')
  elif [[ $help == *Subcommands:* ]]; then
    words=$(sed -nE '/^Subcommands:/,/^$/ s/^  ([a-z]+) .*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _replsim replsim
