// A month of visits, for the admin page and the fleet's: totals, a chart by day, a table by scene.
//
//     visitsChart(replies.flatMap((reply) => parseVisits(reply.result, reply.totals)), "2027-03")
import { element, useStyles } from "../dom.js";
import { bars } from "./bars.js";
import { sum, sumBy, UNDATED } from "./rows.js";
import { dayName, figure, length, monthName } from "./words.js";

export { parseVisits } from "./rows.js";

/** @typedef {{measure?: string, day?: string, listed?: boolean, scenes?: number}} State */

export const styled = useStyles("visits/visits.css");

const SCENES_AT_FIRST = 12;
const MEASURES = {
  visits: { label: "Visits", title: "Visits by day", write: figure },
  touches: { label: "Touches", title: "Touches by day", write: figure },
  seconds: { label: "Time", title: "Minutes of use by day", write: length },
};

const some = (count, one, many) => `${figure(count)} ${count === 1 ? one : many}`;
const inWords = ({ visits, touches, seconds }) => (visits || touches || seconds
  ? `${some(visits, "visit", "visits")} · ${some(touches, "touch", "touches")} · ${length(seconds)}`
  : "Nothing counted");

function named(name, node) {
  node.dataset.name = name;
  return node;
}

const heads = (first) => element("thead", {}, element("tr", {},
  ...[first, ...Object.values(MEASURES).map(({ label }) => label)]
    .map((text) => element("th", { scope: "col" }, text))));
const line = (counts, ...head) => element("tr", {}, element("th", { scope: "row" }, ...head),
  ...Object.entries(MEASURES).map(([key, { write }]) => element("td", {}, write(counts[key]))));

function totals(screen) {
  const { visits, touches, seconds } = sum(screen);
  const fact = (label, value) => element("div", {}, element("dt", {}, label), element("dd", {}, value));
  return element("dl", { className: "totals" }, fact("Visits", figure(visits)),
    fact("Touches", figure(touches)), fact("Time in use", length(seconds)),
    fact("Average visit", visits ? length(Math.round(seconds / visits)) : "–"));
}

function byDay(screen, month, state) {
  const sums = sumBy(screen, "date");
  const [year, number] = month.split("-").map(Number);
  const dates = Array.from({ length: new Date(Date.UTC(year, number, 0)).getUTCDate() },
    (_, index) => `${month}-${String(index + 1).padStart(2, "0")}`);
  const title = element("h2");
  const chart = element("div");
  const buttons = Object.entries(MEASURES).map(([key, { label }]) =>
    named(key, element("button", { onclick: () => show(key) }, label)));
  function show(measure) {
    state.measure = measure;
    title.textContent = MEASURES[measure].title;
    for (const button of buttons) button.ariaPressed = button.dataset.name === measure;
    chart.replaceChildren(bars(dates.map((date) => {
      const counts = sums.get(date) ?? sum([]);
      const value = measure === "seconds" ? counts.seconds / 60 : counts[measure];
      return { date, value, text: inWords(counts) };
    }), title.textContent, state));
  }
  show(state.measure ?? "visits");
  const list = element("details", { open: Boolean(state.listed), ontoggle: () => { state.listed = list.open; } },
    named("days", element("summary", {}, "As a table")),
    element("table", { ariaLabel: "By day" }, heads("Day"), element("tbody", {},
      ...dates.filter((date) => sums.has(date)).map((date) => line(sums.get(date), dayName(date))))));
  return element("section", { className: "card" },
    element("div", { className: "heading" }, title,
      element("div", { className: "measures", role: "group", ariaLabel: "What the chart shows" }, ...buttons)),
    chart, list);
}

function byScene(rows, state) {
  const scenes = [...sumBy(rows, "scene")]
    .sort(([, first], [, second]) => second.visits - first.visits || second.seconds - first.seconds);
  const body = element("tbody");
  const more = named("more", element("button", {
    onclick() {
      const first = body.children.length;
      extend(first + 200);
      Object.assign(body.children[first].firstChild, { tabIndex: -1 }).focus();
    },
  }));
  function extend(count) {
    state.scenes = count;
    for (const [name, counts] of scenes.slice(body.children.length, count)) {
      const share = element("span", { className: "share" });
      share.style.setProperty("--share", counts.visits / (scenes[0][1].visits || 1));
      body.append(line(counts, element("bdi", {}, name), share));
    }
    more.hidden = count >= scenes.length;
    more.textContent = `Show more of the ${figure(scenes.length)} scenes`;
  }
  extend(state.scenes ?? SCENES_AT_FIRST);
  return element("section", { className: "card scenes" }, element("h2", {}, "By scene"),
    element("table", { ariaLabel: "By scene" }, heads("Scene"), body), more,
    element("p", { className: "hint" },
      "A visit is one turn at the screen, from a first touch until a long pause. It counts once for each scene "
      + "that it used, so this table may add up to more than the total."));
}

/**
 * `month` is "YYYY-MM" or "undated". Give the same `state` again to keep what the reader has opened
 * and chosen; controls have a `data-name` by which to give the focus back.
 * @type {(rows: import("./rows.js").Row[], month: string, state?: State) => HTMLElement}
 */
export function visitsChart(rows, month, state = {}) {
  const within = rows.filter(({ date }) => (date.slice(0, 7) || UNDATED) === month);
  const screen = within.filter(({ scene }) => scene === null);
  const scenes = within.filter(({ scene }) => scene !== null);
  const node = element("div", { className: "visits" });
  if (within.length === 0) {
    node.append(element("section", { className: "card nothing" },
      element("h3", {}, month === UNDATED ? "Every visit has its date" : `No visits in ${monthName(month)}`),
      element("p", { className: "hint" },
        "A visit begins when somebody touches a screen or presses one of its buttons. What you do from this page is not counted.")));
  }
  if (screen.length > 0) node.append(totals(screen));
  if (screen.length > 0 && month !== UNDATED) node.append(byDay(screen, month, state));
  if (scenes.length > 0) node.append(byScene(scenes, state));
  return node;
}
