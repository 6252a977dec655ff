// The unit's name, health, problems and facts.
import { byId, element, fill, message } from "./dom.js";

const STATES = {
  starting: "Starting", playing: "Playing", attract: "Inviting visitors", off: "Switched off",
  closed: "Outside opening hours", waiting: "Waiting for a display", empty: "Nothing to play",
};
const SOURCES = { named: "Named at the start", installed: "Installed", demo: "The demo" };
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function span(seconds) {
  const [unit, size] = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 })
    .find(([, length]) => seconds >= length || length === 1);
  return counted(Math.floor(seconds / size), unit);
}

// A fact is left out if the unit does not report its key.
/** @type {[key: string, label: string, describe: (value: any, status: any) => string][]} */
const FACTS = [
  ["state", "State", (state) => STATES[state] ?? state],
  ["source", "Show", (source) => SOURCES[source]],
  ["output", "Display", (output, { width, height }) => `${output || "None"}, ${width}×${height}`],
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
let lastHeard = "";

function showLines(tone, health, veil, problems, facts) {
  byId("health").dataset.tone = tone;
  fill(byId("health"), health, () => [health]);
  byId("veil").textContent = veil;
  byId("veil").hidden = !veil;
  byId("problems-card").hidden = !problems.length;
  fill(byId("problems"), problems, () => problems.map((text) => message(text, "warn")));
  fill(byId("facts"), facts, () => facts.map(([label, text]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, text))));
}

/** @type {(status: any) => void} Null means that no answer came, and undefined that one is awaited. */
export function showStatus(status) {
  byId("tab-screen").classList.toggle("unheard", !status);
  for (const id of ["power", "previous", "next", "reload"]) byId(id).disabled = !status;
  byId("title").textContent = status?.title ?? "";
  if (status === undefined) return showLines("", "Connecting…", "Connecting…", [], []);
  if (!status) {
    const facts = [["State", "Not known"], ...(lastHeard ? [["Last answer", lastHeard]] : [])];
    return showLines("bad", "No answer", "The unit does not answer.", [], facts);
  }
  const { name, problems, screen_on: isOn } = status;
  lastHeard = new Date().toLocaleString([], { weekday: "short", hour: "numeric", minute: "2-digit" });
  document.title = `${name} · Vitrine`;
  byId("unit").textContent = name;
  byId("power").checked = isOn;
  const doubt = problems.length ? counted(problems.length, "problem")
    : ["empty", "waiting"].includes(status.state) && STATES[status.state];
  showLines(doubt ? "warn" : "good", doubt || "All is well", isOn ? "" : "The screen is off.", problems,
    FACTS.filter(([key]) => status[key] != null)
      .map(([key, label, describe]) => [label, describe(status[key], status)]));
}
