// The CSV of the verb `visits`, as rows, and sums of them.

/**
 * @typedef {{visits: number, touches: number, seconds: number}} Counts
 * @typedef {Counts & {date: string, scene: string | null}} Row
 * A null scene is the screen as a whole. An empty date was counted while the clock was not set.
 */

export const UNDATED = "undated";

const looksLikeFormula = (text) => /^[\s\p{Cf}"']*[=+\-@]/u.test(text.normalize("NFKD"));

// The apostrophe that keeps a spreadsheet from seeing a formula is no part of the name.
function unguard(cell) {
  return cell.replace(/(^|;)'/g, (guard, before, at) =>
    (looksLikeFormula(cell.slice(at + guard.length)) ? before : guard));
}

/** @type {(text: string) => string} As a unit writes a cell (src/visits/cell.h). */
export function csvCell(text) {
  const guarded = text.replace(/\p{Cc}/gu, " ").replace(/(?<=^|;)/g, (_, at, line) =>
    (looksLikeFormula(line.slice(at)) ? "'" : ""));
  return /[",;]/.test(text) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

// No cell holds a line end, and only the scene's may hold a comma.
function parseLine(line) {
  const [, date, cell, visits, touches, seconds] = /^([\d-]*),(?:(.*),)?(\d+),(\d+),(\d+)$/s.exec(line) ?? [];
  if (date === undefined) return null;
  const scene = cell?.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell;
  return { date, scene: scene === undefined ? null : unguard(scene), visits: +visits, touches: +touches, seconds: +seconds };
}

/**
 * Give it a reply's `result` and its `totals`. One visit may use several scenes, so without the
 * totals the number of visits is not known. The rows of many units may be concatenated.
 * @type {(csv: string, totals?: string) => Row[]}
 */
export const parseVisits = (csv, totals = "") => `${csv}\n${totals}`.split(/\r?\n/).map(parseLine).filter(Boolean);

/** @type {(total: Counts, more: Counts) => Counts} Changes `total`, and gives it. */
export function add(total, { visits, touches, seconds }) {
  total.visits += visits;
  total.touches += touches;
  total.seconds += seconds;
  return total;
}

/** @type {(rows: Counts[]) => Counts} */
export const sum = (rows) => rows.reduce(add, { visits: 0, touches: 0, seconds: 0 });

/** @type {(rows: Row[], key: "date" | "scene") => Map<string, Counts>} */
export function sumBy(rows, key) {
  const sums = new Map();
  for (const row of rows) sums.set(row[key], add(sums.get(row[key]) ?? sum([]), row));
  return sums;
}
