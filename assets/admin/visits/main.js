// The Visits tab: choosing a month, keeping its figures fresh, and the downloads.
import { command, patience, pause, saveAs, whileWatched } from "../api.js";
import { byId, complain, element, fill, message } from "../dom.js";
import { parseVisits, styled, visitsChart } from "./chart.js";
import { UNDATED } from "./rows.js";
import { monthName } from "./words.js";

const FRESH_MILLISECONDS = 15000;
const RETRY_MILLISECONDS = 3000;
const UNDATED_NOTE = "Some visits were counted while this screen's clock was not set. They are under “No date”.";

let month = null; // until the unit has said what month it is there
let due = 0;
let askings = 0;
const state = {};

const picker = element("select", { ariaLabel: "Month", onchange: () => turnTo(picker.value) });
const turner = (label, sign, step) => element("button", {
  ariaLabel: label, onclick: () => turnTo(picker.options[picker.selectedIndex + step]?.value),
}, sign);
const earlier = turner("Earlier month", "←", 1);
const later = turner("Later month", "→", -1);
const download = (label, name) => element("button", {
  onclick: async () => complain(await saveAs(`api/${name}.csv?month=${month}`,
    `${name}-${byId("unit").textContent}-${month}.csv`)),
}, label);
const tools = element("div", { className: "visits-tools", hidden: true },
  element("div", { className: "bar" }, earlier, picker, later),
  element("div", { className: "bar" }, download("CSV by scene", "visits"), download("CSV by day", "visit-totals")));
const notes = element("ul", { className: "messages", ariaLive: "polite" });
const figures = element("div");

function showNotes(texts, tone) {
  fill(notes, texts, () => texts.map((text) => message(text, tone)));
}

function showMonths(months) {
  const dated = [...new Set([...months, month])].filter((each) => each && each !== UNDATED);
  const all = [...dated.sort().reverse(), ...months.includes(UNDATED) || month === UNDATED ? [UNDATED] : []];
  fill(picker, all, () => all.map((each) => new Option(monthName(each), each)));
  picker.value = month;
  earlier.ariaDisabled = month === all[all.length - 1];
  later.ariaDisabled = month === all[0];
  tools.hidden = false;
}

function showFigures({ result, totals }) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const name = figures.contains(focused) && focused.dataset.name;
  fill(figures, [month, result, totals], () => [visitsChart(parseVisits(result, totals), month, state)]);
  if (name) figures.querySelector(`[data-name=${name}]`)?.focus({ preventScroll: true });
}

async function refresh() {
  const asking = ++askings;
  const asked = month ?? new Date().toISOString().slice(0, 7);
  /** @type {any} */
  const reply = await command({ verb: "visits", argument: asked }, { signal: patience(30000) });
  if (asking !== askings) return;
  due = performance.now() + (reply.ok ? FRESH_MILLISECONDS : RETRY_MILLISECONDS);
  figures.classList.toggle("stale", !reply.ok);
  if (!reply.ok) {
    const cause = reply.lost || reply.unreachable ? "The screen does not answer" : reply.errors.join(" ");
    showNotes([`${cause}${figures.firstChild ? ", so these figures may be out of date" : ""}.`], "bad");
    return;
  }
  const present = reply.today?.slice(0, 7) ?? UNDATED;
  month = month ?? present;
  if (month !== asked) return refresh();
  showMonths([...reply.months, present]);
  showNotes([...reply.warnings ?? [],
    ...reply.today ? [] : ["This screen's clock is not set, so new visits have no date."],
    ...reply.today && reply.months.includes(UNDATED) && month !== UNDATED ? [UNDATED_NOTE] : []], "warn");
  showFigures(reply);
}

function turnTo(chosen) {
  if (!chosen) return;
  month = chosen;
  showMonths([...picker.options].map((option) => option.value));
  fill(figures, null, () => []);
  refresh();
}

/** @type {(container: HTMLElement) => Promise<void>} */
export async function mount(container) {
  await styled;
  container.append(element("div", { className: "visits" }, tools, notes, figures));
  let lastSeen = 0;
  whileWatched(async () => {
    const wasAway = performance.now() - lastSeen > 1000;
    if (wasAway || performance.now() >= due) await refresh();
    lastSeen = performance.now();
    await pause(300);
  }, container);
}
