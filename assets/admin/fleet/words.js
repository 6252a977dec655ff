// How the fleet page puts things.
import { STATES, span } from "../facts.js";

/** @type {Record<string, {label: string, tone: string}>} The worst first. */
export const HEALTHS = {
  offline: { label: "Offline", tone: "bad" },
  frozen: { label: "Frozen", tone: "bad" },
  silent: { label: "Silent", tone: "bad" },
  "no-touch": { label: "No touchscreen", tone: "warn" },
  troubled: { label: "Has problems", tone: "warn" },
  unknown: { label: "Not known", tone: "faint" },
  well: { label: "Fine", tone: "good" },
};

const collator = new Intl.Collator(undefined, { numeric: true });
/** @type {(first: string, second: string) => number} */
export const byName = (first, second) => collator.compare(first, second) || (first < second ? -1 : 1);

/** @type {(count: number, noun?: string) => string} */
export const some = (count, noun = "screen") => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(text: string) => string} So that a name cannot turn the words around it backwards. */
export const isolate = (text) => `\u2068${text.replace(/[\u202a-\u202e\u2066-\u2069\p{Cc}]/gu, "\ufffd")}\u2069`;

/** @type {(audience: string) => string} */
export function audienceName(audience) {
  const name = isolate(audience.slice(audience.indexOf("/") + 1));
  return audience === "all" ? "all screens" : audience.startsWith("group/") ? `the group ${name}` : name;
}

/** @type {(cause: string) => string} A screen's own words, unless they would puzzle. */
export const explain = (cause) => (cause.startsWith('no verb "') ? "its release of Vitrine is too old for this" : cause);

/** @type {(milliseconds: number) => string} */
export const moment = (milliseconds) =>
  new Date(milliseconds).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

/** @type {(unit: import("./state.js").Unit) => string} What it is doing, or since when that is not known. */
export function doing({ health, heard, state, installing }) {
  const seconds = Date.now() / 1000 - heard;
  if (heard) return `Last heard ${seconds < 60 ? "under a minute" : span(seconds)} ago`;
  if (health === "frozen") return "The player has stopped drawing";
  if (installing) return "Installing a show";
  if (state) return Object.hasOwn(STATES, state) ? STATES[state] : state;
  return health === "troubled" ? "" : "No current status";
}
