// A unit's status, in words.

/** @type {Record<string, string>} */
export const STATES = {
  starting: "Starting", playing: "Playing", attract: "Inviting visitors", off: "Switched off",
  closed: "Outside opening hours", waiting: "Waiting for a display", empty: "Nothing to play",
};
const SOURCES = { named: "Named at the start", installed: "Installed", demo: "The demo" };

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(seconds: number) => string} */
export function span(seconds) {
  const [unit, size] = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 })
    .find(([, length]) => seconds >= length || length === 1);
  return counted(Math.floor(seconds / size), unit);
}

// A fact is left out if the unit does not report its key.
/** @type {[key: string, label: string, describe: (value: any, status: any) => string][]} */
const FACTS = [
  ["state", "State", (state) => STATES[state] ?? state],
  ["source", "Show", (source) => (Object.hasOwn(SOURCES, source) ? SOURCES[source] : source)],
  ["output", "Display", (output, { width = "?", height = "?" }) => `${output || "None"}, ${width}×${height}`],
  ["fps", "Drawing", (fps) => (fps >= 1 ? `${Math.round(fps)} fps` : "At rest")],
  ["quality", "Quality", (quality) => quality[0].toUpperCase() + quality.slice(1)],
  ["crop", "Crop", String],
  ["touch_devices", "Touchscreen", (names) => names.join(", ") || "None"],
  ["idle_seconds", "Untouched for", span],
  ["touches_today", "Touches today", String],
  ["visits_today", "Visits today", String],
  ["temperature", "Temperature", (degrees) => `${Math.round(degrees)} °C`],
  ["uptime_seconds", "Running for", span],
  ["version", "Version", String],
];

/** @type {(status: any) => string[][]} Pairs of a label and a text. */
export const describeFacts = (status) => FACTS.filter(([key]) => status[key] != null)
  .map(([key, label, describe]) => [label, describe(status[key], status)]);
