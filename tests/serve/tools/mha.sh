# MHA's online switchover makes a the primary.
source "$(dirname "$0")/common.sh"

on m "CREATE USER repl IDENTIFIED BY 'secret'; GRANT REPLICATION SLAVE ON *.* TO repl"
{
  printf '[server default]\nuser=root\npassword=%s\nrepl_user=repl\nrepl_password=secret\nmanager_workdir=%s\n' "$REPLSIM_PASSWORD" "$PWD"
  for port in "$REPLSIM_M_PORT" "$REPLSIM_A_PORT" "$REPLSIM_B_PORT"; do
    printf '[server%s]\nhostname=%s\nport=%s\n' "$port" "$REPLSIM_HOST" "$port"
  done
} >mha.cnf
# On today's Perl, MHA dies of a warning as it reads any server's version, unless warnings are off.
perl -X "$(command -v masterha_master_switch)" --conf=mha.cnf --master_state=alive --interactive=0 --orig_master_is_new_slave \
  --new_master_host="$REPLSIM_HOST" --new_master_port="$REPLSIM_A_PORT"

on a "INSERT INTO shop.items (name) VALUES ('after')"
for server in m b; do
  same $'1\t1' "$(on $server "SELECT COUNT(*), @@read_only FROM shop.items WHERE name = 'after'")"
done
