// The servers at one moment, side by side. frame_json.cpp writes what this reads.

/** @typedef {{rule: string, why: string}} Ruling */
/** @typedef {{cells: (string | null)[], mark: "" | "pending" | "differs"}} Row */
/** @typedef {{text: string, rows: Few<string>, rulings: Ruling[]}} LogEvent */
/** @typedef {{number: number, gtid: string, serverId: number, events: Few<LogEvent>}} Group */
/** @typedef {{name: string, engine: string, columns: Few<string>, rows: Few<Row>}} Table */
/**
 * @typedef {{name: string, state: string, waits: boolean, transactionCache: Few<LogEvent>,
 *            statementCache: Few<LogEvent>, locks: Few<string>, temporaryTables: Few<string>}} Connection
 */
/**
 * @typedef {{name: string, release: string, settings: string, running: boolean, gtids: [string, string][],
 *            links: {source: string, state: string, text: string, channel: string}[],
 *            connections: Few<Connection>, tables: Few<Table>, log: Few<Group>}} Server
 */

const LONG_CELL = 100;
/** @type {Record<string, [string, string]>} */
const ROW_MARKS = {differs: ["≠", "differs between the servers"], pending: ["…", "not the same, on a link that is not caught up"]};

/** @param {Row} row @returns {HTMLElement} */
function drawRow(row) {
  const [symbol, meaning] = ROW_MARKS[row.mark] ?? ["", ""];
  return el(`tr.${row.mark}`, fill(el("td.mark"), {title: meaning}, [symbol]),
      row.cells.map((cell) => cell === null ? el("td.null", "NULL") : el("td", cell.length > LONG_CELL ? el("div.long", cell) : cell)));
}

/** @param {{columns: Few<string>, rows: Few<Row>}} table @returns {Child} */
function drawRows({columns, rows}) {
  const heading = el("tr", el("th.mark"), columns.shown.map((name) => el("th", name)));
  return [el("div.scroll", el("table.data", heading, rows.shown.map(drawRow))), leftOut(rows, "row"),
    leftOut(columns, "column")];
}

/** @param {Server} server @param {string} name @returns {HTMLElement} */
function drawTable(server, name) {
  const table = server.tables.shown.find((one) => one.name === name);
  if (!table) return el("div.dim", `${name}: ${server.tables.more > 0 ? "not shown" : "no such table"}`);
  const isEmpty = table.rows.shown.length === 0;
  return el("div.table", el("strong", name), el("span.dim", ` ${table.engine}${isEmpty ? ", no rows" : ""}`),
      !isEmpty && drawRows(table));
}

/** @param {LogEvent} event @param {boolean} namesRules @returns {HTMLElement} */
function drawEvent(event, namesRules) {
  const why = event.rulings.map((ruling) => `${ruling.why} [${ruling.rule}]`).join("\n");
  return fill(el("div.event"), {title: why}, [el("code", event.text),
    namesRules && event.rulings.slice(0, 1).map((ruling) => [" ", el("span.rule", ruling.rule)]),
    el("div.images", each(event.rows, "row", (row) => el("pre", row)))]);
}

/** @param {Group} group @param {boolean} isNew @returns {HTMLElement} */
function drawGroup(group, isNew) {
  const events = group.events.shown.map((event) => drawEvent(event, isNew));
  if (group.events.more > 0) events.splice(-1, 0, leftOut(group.events, "event"));
  return el(isNew ? "div.group.new" : "div.group",
      el("div.origin", isNew && el("span.label", "new "), group.gtid && `${group.gtid}, `, `server_id ${group.serverId}`),
      events);
}

/** @param {Server} server @param {number} loggedBefore @returns {HTMLElement} */
function drawLog({log}, loggedBefore) {
  return el("div.log", el("div.label", "Binary log, newest first"), log.shown.length === 0 && el("p.dim", "Empty"),
      log.shown.map((group) => drawGroup(group, group.number >= loggedBefore)).reverse(), leftOut(log, "older transaction"));
}

/** @param {Connection} connection @returns {HTMLElement} */
function drawConnection(connection) {
  const part = (name, few, draw) => few.shown.length > 0 && [el("dt.dim", name), el("dd", each(few, "other", draw))];
  const cached = (event) => drawEvent(event, false);
  const named = (text) => el("pre", text);
  return el("div.connection", el("span.prompt", connection.name), " ",
      el(connection.waits ? "strong.wait" : "span", connection.waits && "‖ ", connection.state),
      el("dl", part("Transaction cache", connection.transactionCache, cached),
          part("Statement cache", connection.statementCache, cached), part("Locks", connection.locks, named),
          part("Temporary tables", connection.temporaryTables, named)));
}

/** One cell for each row of the grid. @param {Server} server @param {string[]} tables @param {number} loggedBefore @returns {Child} */
function drawServer(server, tables, loggedBefore) {
  const state = server.running ? `${server.release}, ${server.settings}` : "✗ not running";
  return [
    el("div.head", el("strong", server.name), el("span", state)),
    tables.map((name) => drawTable(server, name)),
    el("div", leftOut(server.tables, "table"), server.connections.shown.length > 0 && el("div.label", "Connections"),
        each(server.connections, "connection", drawConnection)),
    el("div.gtids", server.gtids.map(([name, value]) => [el("div.label", name), el("pre", value || "(empty)")])),
    drawLog(server, loggedBefore),
  ];
}

/** @param {Few<Server>} servers @param {number[]} loggedBefore @returns {Child} */
function drawServers(servers, loggedBefore) {
  const tables = [...new Set(servers.shown.flatMap((server) => server.tables.shown.map((table) => table.name)))].sort();
  const grid = el("div.servers", servers.shown.map((server, at) => drawServer(server, tables, loggedBefore[at])));
  grid.style.gridTemplateRows = `repeat(${tables.length + 4}, auto)`;
  const legend = Object.entries(ROW_MARKS).filter(([mark]) => grid.querySelector(`tr.${mark}`));
  return [grid, el("p.dim", legend.map(([, words]) => words.join(" ")).join(";  ")), leftOut(servers, "server")];
}

/** @param {Server[]} servers @returns {SVGElement} */
function drawLinks(servers) {
  return drawTopology(
      servers.map(({name, release, running}) => ({name, caption: running ? release : "not running", down: !running})),
      servers.flatMap(({name, links}) =>
        links.map(({source, state, text, channel}) => ({from: source, to: name, state, text, caption: channel}))));
}
