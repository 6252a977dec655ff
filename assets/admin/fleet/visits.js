// The Visits tab: a month of one screen, a group or all, as the screens give it when asked.
import { element, fill } from "../dom.js";
import { parseVisits, styled, visitsChart } from "../visits/chart.js";
import { UNDATED, add, csvCell } from "../visits/rows.js";
import { monthName } from "../visits/words.js";
import { chosen, offerAudiences } from "./audience.js";
import { inquire } from "./inquiry.js";
import { byName, isolate, some } from "./words.js";

const MONTHS = 36;
const MOST_NAMED = 12;
const MOST_SCENE_LETTERS = 255;

function recentMonths() {
  const now = new Date();
  return Array.from({ length: MONTHS }, (_, back) =>
    new Date(Date.UTC(now.getFullYear(), now.getMonth() - back)).toISOString().slice(0, 7));
}

const audience = element("select", { ariaLabel: "Screens" });
const month = element("select", { ariaLabel: "Month", onchange: load },
  ...[...recentMonths(), UNDATED].map((each) => new Option(monthName(each), each)));
const downloads = [["CSV by scene", true], ["CSV by day", false]].map(([label, byScene]) =>
  element("button", { onclick: () => save(byScene) }, String(label)));
const note = element("p", { id: "visits-note", role: "status" });
const gaps = element("ul", { className: "messages" });
const figures = element("div");
const state = {};
let asking = new AbortController();
let drawnAt = 0;
let counted = new Map(); // the reply of each screen
let sums = new Map(); // a row for each day and scene, however many screens there are

function readRows({ result, totals }) {
  const dated = month.value === UNDATED ? /^$/ : new RegExp(`^${month.value}-(0[1-9]|[12]\\d|3[01])$`);
  const rows = parseVisits(result, totals)
    .filter(({ date, visits, touches, seconds }) => dated.test(date) && visits + touches + seconds < 1e12);
  for (const row of rows) row.scene &&= row.scene.slice(0, MOST_SCENE_LETTERS);
  return rows;
}

function count(name, reply) {
  counted.set(name, reply);
  for (const row of readRows(reply)) {
    const key = row.scene === null ? row.date : `${row.date},${row.scene}`;
    if (sums.has(key)) add(sums.get(key), row);
    else sums.set(key, row);
  }
}

function save(byScene) {
  const cells = new Map(); // the same few names come on every line
  const cell = (text) => cells.get(text) ?? cells.set(text, csvCell(text)).get(text);
  const lines = [...counted.keys()].sort(byName).flatMap((name) => readRows(counted.get(name))
    .filter(({ scene }) => (scene !== null) === byScene).map(({ date, scene, visits, touches, seconds }) =>
      `${[cell(name), date, ...byScene ? [cell(scene)] : [], visits, touches, seconds]}\r\n`));
  const href = URL.createObjectURL(new Blob([`\ufeffscreen,date,${byScene ? "scene," : ""}visits,touches,seconds\r\n`, lines.join("")]));
  element("a", { href, download: `${byScene ? "visits" : "visit-totals"}-${chosen().replace(/^\w+\//, "")}-${month.value}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 30000);
}

// Screens with the same cause share a line.
function listGaps(causes) {
  const byCause = new Map();
  for (const [name, cause] of causes) byCause.set(cause, [...byCause.get(cause) ?? [], name]);
  return [...byCause].slice(0, 100).map(([cause, names]) => {
    const rest = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    return `${names.sort(byName).slice(0, MOST_NAMED).map(isolate).join(", ")}${rest}: ${cause}`;
  });
}

function show({ replies, lacking, failure, isOver }) {
  for (const [name, { result, totals }] of replies) {
    if (typeof result !== "string" || typeof totals !== "string") {
      replies.delete(name);
      lacking.set(name, "its answer cannot be read");
    } else if (!counted.has(name)) {
      count(name, { result, totals });
    }
  }
  const all = replies.size + lacking.size;
  note.textContent = failure ?? (!isOver ? `${replies.size} of ${some(all)} have answered…`
    : `From ${lacking.size ? `only ${replies.size} of ` : ""}${some(all)}, at ${new Date().toLocaleTimeString("en-GB", { timeStyle: "short" })}.`);
  note.dataset.tone = failure ? "bad" : isOver && lacking.size ? "warn" : "faint";
  const warned = [...replies].filter(([, { warnings }]) => typeof warnings?.[0] === "string")
    .map(([name, { warnings }]) => [name, warnings[0].slice(0, 500)]);
  const texts = isOver ? [...listGaps(lacking).map((text) => `Not counted: ${text}`), ...listGaps(warned)] : [];
  fill(gaps, texts, () => texts.map((text) => element("li", {}, text)));
  for (const button of downloads) button.disabled = !isOver || !replies.size;
  if (Date.now() - drawnAt < 2000 && !isOver) return;
  drawnAt = Date.now();
  figures.replaceChildren(...replies.size ? [visitsChart([...sums.values()], month.value, state)] : []);
}

function load() {
  asking.abort();
  asking = new AbortController();
  counted = new Map();
  sums = new Map();
  drawnAt = 0;
  show({ replies: new Map(), lacking: new Map(), failure: null, isOver: false });
  note.textContent = "Asking the screens…";
  inquire({ to: chosen(), verb: "visits", argument: month.value }, asking.signal, show);
}

/** @type {(container: HTMLElement) => Promise<void>} */
export async function mount(container) {
  await styled;
  offerAudiences(audience);
  gaps.dataset.tone = "warn";
  container.append(element("div", { className: "visits" },
    element("div", { className: "visits-tools" }, element("div", { className: "bar" }, audience, month),
      element("div", { className: "bar" }, element("button", { onclick: load }, "Ask again"), ...downloads)),
    note, gaps, figures));
  // Every question is a write to each screen's card, so none is asked unseen or by the clock.
  const loadIfSeen = () => location.hash === "#visits" && load();
  addEventListener("audience", loadIfSeen);
  addEventListener("hashchange", loadIfSeen);
  load();
}
