// Logging in, the status and the list of scenes.
import { command, get, pause, whileWatched } from "./api.js";
import { showControls } from "./controls.js";
import { byId, complain, element, fill, message } from "./dom.js";
import { requireLogin } from "./login.js";
import "./tabs.js";
import { showUpdate } from "./update.js";
import { liveView } from "./view.js";

const STATES = {
  starting: "Starting", playing: "Playing", attract: "Inviting visitors", off: "Switched off",
  closed: "Outside opening hours", waiting: "Waiting for a display", empty: "Nothing to play",
};
const SOURCES = { named: "Named at the start", installed: "Installed", demo: "The demo" };

function span(seconds) {
  const [unit, size] = Object.entries({ day: 86400, hour: 3600, minute: 60, second: 1 })
    .find(([, length]) => seconds >= length || length === 1);
  const count = Math.floor(seconds / size);
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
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
  ["visits_today", "Visits today", String],
  ["touches_today", "Touches today", String],
  ["temperature", "Temperature", (degrees) => `${Math.round(degrees)} °C`],
  ["uptime_seconds", "Running for", span],
  ["version", "Version", String],
];

function showHealth(tone, text, veil) {
  byId("health").dataset.tone = tone;
  byId("health").textContent = text;
  byId("veil").textContent = veil;
  byId("veil").hidden = !veil;
}

function showStatus(status) {
  const { name, problems } = status;
  document.title = `${name} · Vitrine`;
  byId("unit").textContent = name;
  byId("title").textContent = status.title ?? "";
  const count = `${problems.length} problem${problems.length === 1 ? "" : "s"}`;
  showHealth(problems.length ? "warn" : "good", problems.length ? count : "All is well",
    status.screen_on ? "" : "The screen is off.");
  byId("power").checked = status.screen_on;
  byId("problems-card").hidden = !problems.length;
  fill(byId("problems"), problems, () => problems.map((text) => message(text, "warn")));
  const facts = FACTS.filter(([key]) => status[key] != null)
    .map(([key, label, describe]) => [label, describe(status[key], status)]);
  fill(byId("facts"), facts, () => facts.map(([label, text]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, text))));
  showUpdate(status);
  dispatchEvent(new CustomEvent("status", { detail: status }));
}

function showScenes(scenes) {
  const list = byId("scenes");
  fill(list, scenes.map(({ name, type }) => [name, type]), () => scenes.map(({ name, type }) =>
    element("li", {}, element("button", { onclick: () => order("goto", name) },
      name, element("small", {}, type)))));
  scenes.forEach(({ current }, index) => {
    list.children[index].firstChild.ariaCurrent = current ? "true" : null;
  });
  showControls(scenes.find(({ current }) => current));
}

async function refresh() {
  const [status, scenes] = await Promise.all([get("api/status"), get("api/scenes")]);
  if (status) showStatus(status);
  else showHealth("bad", "No answer", "The unit does not answer.");
  if (scenes) showScenes(scenes);
}

async function order(verb, argument) {
  complain(await command({ verb, argument }));
  await refresh();
}

whileWatched(() => refresh().then(() => pause(1500)));
addEventListener("jobend", refresh);
byId("power").addEventListener("change", ({ target }) => order("screen", target.checked ? "on" : "off"));
for (const button of document.querySelectorAll("[data-verb]"))
  button.addEventListener("click", () => order(button.getAttribute("data-verb")));

const view = liveView(byId("picture"),
  { picture: "api/screen.jpg", send: (events) => command({ verb: "input", events }) });
byId("live").querySelector(".hint").replaceWith(view.control);
requireLogin("This screen's password");
