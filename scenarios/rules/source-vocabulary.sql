.title Status columns say Replica and Source; see them with --json

replica> SHOW REPLICA STATUS;
.expect rows
