// The live controls, made from the playing scene's parameter tables.
import { command, patience, pause, whileWatched } from "./api.js";
import { byId, complain, element, fill } from "./dom.js";
import { makeField } from "./fields.js";

const HOLD_EVERY_MILLISECONDS = 2000; // the player lets go after three times this
const LONGEST_HOLD_MILLISECONDS = 120000;
const container = byId("controls");
const fields = new Map();
let lastUsed = -Infinity;

const isEditing = () => [...fields.values()].some((field) => field.editing);
const isHolding = () => performance.now() - lastUsed < LONGEST_HOLD_MILLISECONDS
  && (isEditing() || container.contains(document.activeElement));

async function hold() {
  const reply = isHolding() && await command({ verb: "hold" }, { signal: patience() });
  byId("held").hidden = !reply?.ok;
}

function noteUse() {
  const begins = byId("held").hidden;
  lastUsed = performance.now();
  if (begins) hold();
}

// Keys read "scene.radius", or "scene.ripple.speed" for an effect's.
function makeRows({ name, controls }, set) {
  const lost = [...fields.values()].find((field) => field.node.dataset.state === "begun");
  if (lost) complain({ ok: false, errors: [
    `The scene has changed, so your unfinished edit of ${lost.node.querySelector("label").textContent} was not applied.`] });
  fields.clear();
  let heading = "";
  return controls.flatMap((control) => {
    // A `set` cannot take a key away, so there is no going back to the default.
    const field = makeField({ ...control, id: `key:${control.key}`, required: true, initial: "not set" },
      async (text) => {
        const reply = await set(`${control.key}=${text}`);
        if (!field.node.isConnected && !reply.ok) complain(reply);
        return reply;
      });
    fields.set(control.key, field);
    const effect = control.key.startsWith(`${name}.`)
      ? control.key.slice(name.length + 1).split(".").slice(0, -1).join() : "";
    const isNew = effect !== heading;
    heading = effect;
    return isNew ? [element("h3", {}, effect || "Zones"), field.node] : field.node;
  });
}

/**
 * `order` carries out a verb. Gives a function that shows the current scene's controls, and with
 * null that they are not known.
 * @type {(order: (verb: string, argument: string) => Promise<import("./api.js").Reply>)
 *   => (scenes: any[] | null) => void}
 */
export function liveControls(order) {
  // One after another, lest an earlier value overtake a later.
  /** @type {Promise<any>} */
  let latest = Promise.resolve();
  const set = (assignment) => (latest = latest.then(() => order("set", assignment)));
  for (const type of ["focusin", "editbegin", "input", "keydown"]) container.addEventListener(type, noteUse);
  whileWatched(() => hold().then(() => pause(HOLD_EVERY_MILLISECONDS)), byId("controls-card"));

  return (scenes) => {
    const scene = scenes?.find(({ current }) => current) ?? { name: "", controls: [] };
    byId("controls-hint").textContent = !scenes ? "They are not known until the unit answers."
      : scene.controls.length ? "Changes show on the screen, and are not saved in the show." : "This scene has none.";
    if (!scenes) return;
    fill(container, scene.controls.map(({ key, type }) => [key, type]), () => makeRows(scene, set));
    for (const { key, value } of scene.controls) fields.get(key).show(value);
  };
}
