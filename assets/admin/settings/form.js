// The form of a unit's settings, for its own page and for the fleet's.
//
//   const form = settingsForm(send, { many });
//   container.append(form.node);
//   form.show(listing);
//
// `listing` is the `result` of the verb `configure` with no argument; with `many`, any unit's will
// do, and so will {keys} from configurable_describe(). `send(argument)` sends `configure` and gives
// a promise of the reply. A reply that is not ok keeps what was typed, and its errors are shown.
//
// For one unit a finished edit is sent at once, but Wi-Fi waits for its button. With `many` the
// form shows no values and has no name, and all that was filled in goes with one button.
import { ask, element, fill, message, useStyles } from "../dom.js";
import { makeSetting } from "./setting.js";

/** @typedef {import("../api.js").Reply} Reply */

/** @type {[title: string, keys: RegExp][]} */
const CARDS = [
  ["This screen", /^(unit|remote)\./], ["Opening hours", /^hours\./],
  ["Picture and touch", /^(display|touch)\./], ["Sound", /^sound\./], ["Wi-Fi", /^system\./],
];
const WIFI_QUESTION = "Try these Wi-Fi settings?\n\nThe connection will drop for a moment. " +
  "If it does not come back within three minutes, the old settings return by themselves.";
const AWAITS = {
  network: "The unit is joining. Keep this page open.",
  broker: "The unit has joined, and now has to reach the broker.",
  page: "The unit has joined, and now has to be reached from this page.",
};
const isWifi = (key) => key.startsWith("system.");

function wifiNews({ state, network, awaits, cause }) {
  const what = network ? `The change to “${network}”` : "Switching Wi-Fi off";
  if (state === "trying") return message(`${what} is on trial. ${AWAITS[awaits] ?? ""}`, "warn");
  return state === "kept" ? message(`${what} was kept.`, "good") : message(`${what} was undone. ${cause}`, "bad");
}

// Settings that wait for one button.
function makeBatch(label, send) {
  const settings = [];
  const complaint = element("p", { className: "complaint", role: "alert" });
  const waiting = () => settings.filter((setting) => setting.lines);
  const drop = () => {
    complaint.textContent = "";
    for (const setting of settings) setting.drop();
  };
  let isBusy = false;
  async function submit() {
    if (isBusy) return;
    const chosen = waiting();
    complaint.textContent = chosen.length ? "" : "Nothing has been changed yet.";
    if (!chosen.length || (chosen.some(({ key }) => isWifi(key)) && !await ask(WIFI_QUESTION, "Try them")))
      return;
    isBusy = true;
    const reply = await send(chosen.map(({ lines }) => lines).join("\n"));
    isBusy = false;
    if (reply.ok) drop();
    else complaint.textContent = reply.errors?.join(" ") ?? "";
  }
  addEventListener("session", drop); // a typed password does not outlast the login
  const node = element("div", { className: "batch" }, complaint, element("div", { className: "bar" },
    element("button", { type: "button", className: "primary", onclick: submit }, label),
    element("button", { type: "button", onclick: drop }, "Discard")));
  return { node, settings };
}

/**
 * @type {(send: (argument: string) => Promise<Reply>, options?: {many?: boolean}) =>
 *   {node: HTMLElement, show: (listing: any) => void}}
 */
export function settingsForm(send, { many = false } = {}) {
  useStyles("settings/settings.css");
  const node = element("div", { className: "settings" });
  const batch = makeBatch(many ? "Send these settings" : "Try these settings", send);
  const settings = new Map();
  const outcome = element("ul", { className: "messages wifi-outcome", role: "status" });

  function makeCard(title, keys) {
    const card = element("fieldset", { className: "card", ariaLabel: title }, element("h2", {}, title));
    if (!many && keys[0].unavailable) {
      card.append(element("p", { className: "hint" }, `${keys[0].unavailable}.`));
      return card;
    }
    for (const described of keys) {
      const waits = many || isWifi(described.key);
      const setting = makeSetting(described, { many, send: waits ? null : send });
      settings.set(described.key, setting);
      if (waits) batch.settings.push(setting);
      card.append(setting.node);
    }
    if (!many && isWifi(keys[0].key)) card.append(outcome, batch.node);
    return card;
  }

  function build(listing) {
    const offered = listing.keys.filter(({ key }) => !many || key !== "unit.name");
    const cards = CARDS.map(([title, pattern]) => makeCard(many && title === CARDS[0][0] ? "Access and groups" : title,
      offered.filter(({ key }) => pattern.test(key))));
    const column = (part) => element("div", { className: "column" }, ...part);
    node.append(column(cards.slice(0, 2)), column(cards.slice(2)), ...many ? [batch.node] : []);
  }

  return {
    node,
    show(listing) {
      if (!node.firstChild) build(listing);
      if (many) return;
      for (const described of listing.keys) settings.get(described.key)?.show(described);
      const change = listing.wifi_change;
      fill(outcome, [change], () => (change ? [wifiNews(change)] : []));
      for (const card of node.querySelectorAll("fieldset")) card.disabled = Boolean(listing.locked);
    },
  };
}
