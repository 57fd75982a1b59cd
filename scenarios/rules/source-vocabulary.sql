.title Status columns say Replica and Source; see them with --json
.note The rule is on here. Compare --rule source-vocabulary=off.

replica> SHOW REPLICA STATUS;
.expect rows
