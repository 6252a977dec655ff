// The unit's name, health, problems and facts.
import { byId, element, fill, message } from "./dom.js";
import { STATES, counted, describeFacts } from "./facts.js";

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
    describeFacts(status));
}
