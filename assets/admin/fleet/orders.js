// What was sent, the newest first, and how it went on each screen.
import { get, patience, post } from "../api.js";
import { ask, byId, complain, element, fill } from "../dom.js";
import { fleet, onNews, refresh } from "./state.js";
import { audienceName, byName, explain, isolate, moment, some } from "./words.js";

const AT_A_TIME = 100;
// What needs a look comes first.
const RESULTS = {
  refused: ["Refused", "bad"], unanswered: ["No answer", "bad"], pending: ["Pending", "warn"],
  offline: ["Offline", "warn"], waiting: ["Waiting", "faint"], superseded: ["Superseded", "faint"],
  done: ["Done", "good"],
};
const RANKS = Object.keys(RESULTS);
const entries = new Map();
let followed;

/** @type {(id: string) => void} Opens this order, and goes to it, once it is listed. */
export function follow(id) {
  followed = id;
}

function toned(tag, state, ...children) {
  const node = element(tag, {}, ...children);
  Object.assign(node.dataset, { state, tone: RESULTS[state][1] });
  return node;
}

function titleOf({ verb, what }) {
  if (verb === "install") return `Show ${isolate(what ?? "")}`;
  if (verb === "configure") return `Settings: ${[...new Set(what?.match(/^[\w.-]+(?=: )/gm))].join(", ")}`;
  return { rollback: "Roll back", screen: `Screen ${what}` }[verb] ?? verb;
}

function heading(order) {
  const counts = RANKS.filter((state) => order.counts[state]).map((state) => [state, order.counts[state]]);
  const shares = [...counts].reverse().map(([state, count]) => {
    const share = toned("span", state);
    share.style.flexGrow = count;
    return share;
  });
  return [element("b", {}, titleOf(order)),
    element("span", { className: "hint" }, `To ${audienceName(order.to)} · ${moment(order.issued)}`),
    element("span", { className: "shares" }, ...shares),
    element("span", { className: "counts" }, ...counts.map(([state, count]) =>
      toned("span", state, `${count.toLocaleString("en-GB")} ${RESULTS[state][0].toLowerCase()} `)))];
}

async function withdraw(id) {
  if (!await ask("Stop offering this show?\n\nScreens that have it keep it, and "
    + "those that are still trying to fetch it give up.", "Stop offering it")) return;
  complain(await post("api/fleet/withdraw", { body: JSON.stringify({ id }), signal: patience() }));
  await refresh();
}

function notes({ id, verb, what, failure, standing }) {
  return [...verb === "configure" ? [element("p", { className: "what" }, what)] : [],
    ...failure ? [element("p", { className: "complaint" }, failure)] : [],
    ...standing ? [element("p", { className: "hint" }, "It stays on offer, for screens that are off or added later. ",
      element("button", { className: "link", onclick: () => withdraw(id) }, "Stop offering it"))] : []];
}

function makeEntry(id) {
  const summary = element("summary");
  const about = element("div");
  const list = element("ul", { className: "results", tabIndex: 0, ariaLabel: "The result on each screen" });
  const more = element("button", { hidden: true, onclick: () => showResults(limit + AT_A_TIME * 4) });
  const details = element("details", { ontoggle: () => load() }, summary, about, list, more);
  let order;
  let loaded;
  let results = [];
  let limit = AT_A_TIME;

  function showResults(count) {
    limit = count;
    const shown = results.slice(0, limit);
    fill(list, shown, () => shown.map(({ name, state, cause }) => toned("li", state, element("bdi", {}, name),
      element("b", {}, RESULTS[state][0]), cause ? element("bdi", { className: "hint" }, explain(cause)) : "")));
    more.hidden = results.length <= limit;
    more.textContent = `Show more of the ${some(results.length)}`;
  }

  async function load() {
    const { edition } = order;
    if (!details.open || edition === loaded) return;
    const fresh = await get(`api/fleet/results?id=${id}`);
    if (!fresh || edition !== order.edition) return;
    loaded = edition;
    results = fresh.sort((first, second) =>
      RANKS.indexOf(first.state) - RANKS.indexOf(second.state) || byName(first.name, second.name));
    showResults(limit);
  }

  return {
    node: element("li", { className: "order" }, details),
    show(latest) {
      order = latest;
      fill(summary, order.counts, () => heading(order));
      fill(about, [order.standing, order.failure], () => notes(order));
      load();
    },
  };
}

onNews(() => {
  const list = byId("orders");
  for (const [id, { node }] of entries) {
    if (fleet.orders.some((order) => order.id === id)) continue;
    node.remove();
    entries.delete(id);
  }
  for (const order of [...fleet.orders].reverse()) {
    if (!entries.has(order.id)) {
      entries.set(order.id, makeEntry(order.id));
      list.prepend(entries.get(order.id).node);
    }
    entries.get(order.id).show(order);
  }
  const opened = entries.get(followed)?.node.firstChild;
  if (opened) {
    followed = null;
    for (const { node } of entries.values()) node.firstChild.open = node.firstChild === opened;
    opened.firstChild.focus();
  }
  const isStale = fleet.link !== "linked";
  list.classList.toggle("stale", isStale);
  byId("sent-note").textContent = isStale ? "These results may be out of date until the connection is back."
    : fleet.orders.length ? "" : "Nothing has been sent yet.";
  const depot = fleet.depot && `Screens fetch shows from ${new URL(fleet.depot).host}, so keep vitrine fleet running.`;
  fill(byId("depot"), depot, () => [depot]);
});
