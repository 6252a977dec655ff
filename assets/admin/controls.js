// The live controls, made from the playing scene's parameter tables.
import { command } from "./api.js";
import { byId, complain, element, fill } from "./dom.js";

const SETTLING_MILLISECONDS = 2000;
const rows = new Map();
const unsent = new Map();
let sending = false;

// A slider outruns the network: only each key's latest value is sent.
async function set(key, value) {
  unsent.set(key, value);
  if (sending) return;
  sending = true;
  for (const [name, latest] of unsent) {
    unsent.delete(name);
    complain(await command({ verb: "set", argument: `${name}=${latest}` }));
  }
  sending = false;
}

function makeInput({ type, min, max, choices }) {
  if (type === "choice") return element("select", {}, ...choices.map((word) => new Option(word)));
  if (type === "flag") return element("input", { type: "checkbox", role: "switch" });
  if (type === "color") return element("input", { type: "color" });
  if (type !== "number" && type !== "integer") return element("input", { type: "text" });
  const step = type === "integer" ? 1 : "any";
  return element("input", { type: "range", min, max, step });
}

function makeRow(control) {
  const input = makeInput(control);
  const isSlider = input.type === "range";
  const output = element("output");
  const decimals = control.type === "integer" ? 0
    : Math.max(0, 2 - Math.floor(Math.log10(control.max - control.min || 1)));
  const read = () => {
    if (input.type === "checkbox") return input.checked ? "yes" : "no";
    if (!isSlider) return input.value;
    return Math.min(control.max, Math.max(control.min, +input.valueAsNumber.toFixed(decimals)));
  };
  let touched = -Infinity;
  input.id = `key:${control.key}`;
  input.addEventListener(input.type === "text" ? "change" : "input", () => {
    touched = performance.now();
    output.value = read();
    set(control.key, read());
  });
  rows.set(control.key, (value) => {
    if (performance.now() - touched < SETTLING_MILLISECONDS) return;
    if (input.type === "text" && input === document.activeElement) return;
    input.checked = value === "yes";
    input.value = value;
    output.value = read();
  });
  const className = isSlider ? "control slider" : "control";
  return element("label", { className, title: control.help, htmlFor: input.id },
    element("span", {}, control.label), ...(isSlider ? [output, input] : [input]));
}

// Keys read "scene.radius", or "scene.ripple.speed" for an effect's.
function makeRows(controls, scene) {
  let heading = "";
  return controls.flatMap((control) => {
    const effect = control.key.slice(scene.length + 1).split(".").slice(0, -1).join();
    if (effect === heading) return makeRow(control);
    heading = effect;
    return [element("h3", {}, effect), makeRow(control)];
  });
}

export function showControls({ name, controls } = { name: "", controls: [] }) {
  fill(byId("controls"), controls.map(({ key, type }) => [key, type]), () => {
    rows.clear();
    return makeRows(controls, name);
  });
  for (const { key, value } of controls) rows.get(key)(value);
  byId("controls-hint").textContent = controls.length
    ? "Changes show at once, and are not saved in the show." : "This scene has none.";
}
