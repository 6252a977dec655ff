// One screen in the list.
import { element, fill } from "../dom.js";
import { openDetails } from "./details.js";
import { makePicture } from "./pictures.js";
import { HEALTHS, doing } from "./words.js";

/** @typedef {import("./state.js").Unit} Unit */

/** @type {(unit: Unit, activity: string) => HTMLElement[]} */
function describe({ health, title, scene, problems = [], problem_count: count }, activity) {
  const { label } = HEALTHS[health];
  const playing = [title, scene].filter(Boolean).map((text) => element("bdi", {}, text));
  return [
    element("p", { className: "state" }, element("b", {}, label), activity && ` · ${activity}`),
    element("p", { className: "playing" }, ...playing),
    element("p", { className: "problem" }, count > 1 ? `1 of ${count}: ` : "",
      ...problems.slice(0, 1).map((text) => element("bdi", {}, text)))];
}

/** @type {(name: string) => {node: HTMLElement, show: (unit: Unit) => void, remove: () => void}} */
export function makeTile(name) {
  const picture = makePicture(name);
  const facts = element("div");
  const node = element("li", { className: "tile" }, picture.node,
    element("button", { onclick: () => openDetails(name) }, element("bdi", {}, name)), facts);
  let shown;
  return {
    node,
    show(unit) {
      if (unit === shown && !unit.heard) return;
      shown = unit;
      Object.assign(node.dataset, { health: unit.health, tone: HEALTHS[unit.health].tone });
      fill(facts, [unit, doing(unit)], () => describe(unit, doing(unit)));
      picture.show(unit);
    },
    remove() {
      picture.remove();
      node.remove();
    },
  };
}
