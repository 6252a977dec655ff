// A table's cells, as in a spreadsheet.
import { element } from "../dom.js";
import { readDocument } from "./draft.js";
import { block, finder, hint, say, sync, tool } from "./parts.js";

const letters = (column) => (column > 25 ? letters(Math.floor(column / 26) - 1) : "") +
  String.fromCharCode(65 + column % 26);

/** @type {(file: import("./document.js").OpenFile) => {node: HTMLElement, show: () => void}} */
export function tableGrid(file) {
  const { path } = file;
  const [head, body] = [element("tr", {}), element("tbody", {})];
  const { search, pages, cut } = finder("Find a row", 50, show);
  const [rowName, columnName] = [hint(), hint()];
  const at = { row: 0, column: 0 }; // the cell that the buttons act on
  const saves = new Set();
  let columns = []; // their widths
  let shown = [];
  let reshaping = false;
  let drawn;

  const rows = () => file.content.rows;

  function go(row, column) {
    at.row = Math.max(0, Math.min(row, rows().length - 1));
    at.column = Math.max(0, Math.min(column, columns.length - 1));
    show();
    const cell = body.querySelector(`[data-cell="${letters(at.column)}${at.row + 1}"]`);
    cell?.focus();
    cell?.select();
  }

  function makeCell(row, column) {
    const name = `${letters(column)}${row + 1}`;
    const cell = element("textarea", { rows: 1, wrap: "off", dir: "auto", ariaLabel: `Cell ${name}` });
    cell.dataset.cell = name;
    let typing = false;
    let unanswered = 0;
    const change = ({ value } = cell) => ({
      label: `Change ${name} of ${path}`,
      edits: [{ op: "cell", path, row, column, value }],
      // With the rest of the row, since another may have taken its place.
      typed: () => Object.assign([...rows()[row] ?? []], { [column]: value }).join(" | "),
      now: async () => (await readDocument(path))?.rows?.[row]?.join(" | ") ?? "",
    });
    const hold = () => file.hold(cell, typing || unanswered > 0, typing ? change : null);
    cell.oninput = () => { typing = true; hold(); };
    cell.onfocus = () => { Object.assign(at, { row, column }); show(); };
    // Focus is also lost when the window is left, which finishes nothing.
    cell.onblur = () => cell === document.activeElement || finish();
    async function finish() {
      if (!typing) return;
      const { value } = cell;
      typing = false;
      unanswered++;
      hold();
      const save = file.change(change());
      saves.add(save);
      const reply = await save;
      saves.delete(save);
      unanswered--;
      typing ||= Boolean(reply.errors);
      if (reply.ok) rows()[row][column] = value;
      drawn = undefined;
      hold();
    }
    cell.onkeydown = (event) => {
      const lines = cell.value.includes("\n");
      const step = { Enter: event.shiftKey ? 0 : 1, ...!lines && { ArrowDown: 1, ArrowUp: -1 } }[event.key];
      if (event.key === "Escape") {
        drawn = undefined;
        typing = false;
        hold();
      }
      if (!step || event.isComposing) return;
      event.preventDefault();
      finish();
      go(search.value ? shown[shown.indexOf(row) + step] ?? row : row + step, column);
    };
    function update() {
      const text = rows()[row][column] ?? "";
      if (!typing && !unanswered && cell.value !== text) cell.value = text;
      cell.readOnly = reshaping;
      cell.rows = Math.min(cell.value.split("\n").length, 4);
      cell.cols = columns[column];
      cell.tabIndex = row === at.row ? 0 : -1;
      cell.classList.toggle("current", row === at.row && column === at.column);
    }
    return { node: element("td", {}, cell), update };
  }

  function makeRow(row) {
    const node = element("tr", {});
    const make = (column) =>
      (column < 0 ? { node: element("th", { scope: "row" }, String(row + 1)) } : makeCell(row, column));
    return { node, update: () => sync(node, [-1, ...columns.keys()], (column) => column, make) };
  }

  // `plan` gives the edit, and then the cell to go to.
  const reshape = (name, label, plan) => tool(name, label, async () => {
    const [op, row = at.row, column = at.column] = plan(at) || [];
    if (reshaping || !op) return;
    reshaping = true;
    show();
    await Promise.all(saves);
    const reply = file.held.size
      ? {} : await file.change({ label: `${label} in ${path}`, edits: [{ ...op, path }] });
    await file.load();
    reshaping = false;
    search.value = "";
    if (reply.ok) go(row, column);
    else show();
  });
  const before = (index, all) => (index < all.length ? index : null);

  function show() {
    if (drawn?.[0] !== file.content) {
      columns = [8];
      for (const row of rows())
        row.forEach((text, i) => { columns[i] = Math.min(Math.max(columns[i] ?? 8, text.length), 36); });
    }
    shown = cut([...rows().keys()], (row) => rows()[row].join(" "), at.row);
    if (!shown.includes(at.row)) at.row = shown[0] ?? at.row;
    const state = [file.content, at.row, at.column, reshaping, shown.join()];
    if (drawn?.every((value, i) => value === state[i])) return;
    drawn = state;
    say(rowName, `Row ${at.row + 1}`);
    say(columnName, `Column ${letters(at.column)}`);
    sync(head, [-1, ...columns.keys()], (column) => column,
      (column) => ({ node: element("th", { scope: "col" }, column < 0 ? "" : letters(column)) }));
    sync(body, shown, (row) => row, makeRow);
  }

  const tools = block("adders",
    block("cluster", rowName,
      reshape("add", "Add a row below", ({ row }) =>
        [{ op: "add-row", before: before(row + 1, rows()) }, row + 1, 0]),
      reshape("up", "Move the row up", ({ row }) =>
        row > 0 && [{ op: "move-row", row, before: row - 1 }, row - 1]),
      reshape("down", "Move the row down", ({ row }) =>
        row + 1 < rows().length && [{ op: "move-row", row, before: before(row + 2, rows()) }, row + 1]),
      reshape("remove", "Remove the row", ({ row }) => shown.includes(row) && [{ op: "remove-row", row }])),
    block("cluster", columnName,
      reshape("add", "Add a column to the right", ({ row, column }) =>
        [{ op: "add-column", before: before(column + 1, columns) }, row, column + 1]),
      reshape("remove", "Remove the column", ({ column }) => [{ op: "remove-column", column }])),
    search);
  const table = block("sheet", element("table", { ariaLabel: path }, element("thead", {}, head), body));
  return { node: block("grid", tools, table, pages), show };
}
