// The list of scenes.
import { byId, element, fill } from "./dom.js";

const list = byId("scenes");
let marked = null;
let inSight = null;

// scrollIntoView() would move the page too.
function bringIntoSight(button) {
  const [outer, inner] = [list, button].map((node) => node.getBoundingClientRect());
  if (!outer.height) return;
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  inSight = button;
}

/** @type {(scenes: any[] | null, go: (name: string) => void) => void} With null, none is current. */
export function showScenes(scenes, go) {
  if (scenes) fill(list, scenes.map(({ name, type }) => [name, type]), () => scenes.map(({ name, type }) =>
    element("li", {}, element("button", { onclick: () => go(name) },
      name, element("small", {}, type ?? "cannot play")))));
  const button = list.children[scenes?.findIndex(({ current }) => current)]?.firstChild;
  if (marked) marked.ariaCurrent = null;
  marked = button;
  if (!button) return;
  button.ariaCurrent = "true";
  // The list must not move under a mouse that is about to choose from it.
  if (button !== inSight && !(matchMedia("(hover)").matches && list.matches(":hover"))) bringIntoSight(button);
}
