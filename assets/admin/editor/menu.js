// A new menu: a first scene with a tile for each of the others, and a button that leads back to it.
import { choose } from "./chosen.js";
import { attempt } from "./draft.js";
import { tidy } from "./geometry.js";
import { sharedButtons } from "./languages.js";
import { freeName, outline, placeText, valueOf } from "./outline.js";
import { capital } from "./parts.js";

const MOST_TILES = 12;
const GAP = 0.02;
const AREA = [0.04, 0.06, 0.92, 0.78]; // the buttons have the rest

/** @type {(label: string, target: string) => string[][]} The keys of a tile with no picture. */
export const plainTile = (label, target) => [["background", "#17605f"], ["caption", label], ["go", target]];

function tile(scene, index, { length }) {
  const columns = Math.ceil(Math.sqrt(length));
  const [width, height] = [AREA[2] / columns, AREA[3] / Math.ceil(length / columns)];
  const box = [AREA[0] + index % columns * width + GAP / 2,
    AREA[1] + Math.floor(index / columns) * height + GAP, width - GAP, height - 2 * GAP];
  const image = valueOf(scene, "image");
  return [["at", placeText(tidy(box))],
    ...image ? [["type", "picture"], ["image", image], ["fit", "cover"]] : [],
    ...plainTile(capital(scene.name), scene.name)];
}

/** @type {() => Promise<void>} */
export async function addMenu() {
  let name;
  function edits() {
    const scenes = outline().scenes.slice(0, MOST_TILES);
    const tiles = scenes.length ? scenes.map(tile) : [[["at", placeText(AREA)], ...plainTile("Next", "next")]];
    name = freeName("menu");
    return [
      { op: "add", kind: "scene", name, before: scenes[0]?.name ?? null, keys: [["duration", "0"]] },
      ...tiles.map((keys, i) =>
        ({ op: "add", kind: "zone", owner: name, name: freeName(`${scenes[i]?.name ?? "first"} tile`), keys })),
      ...name === "menu" ? sharedButtons([["Menu", name]]) : [],
    ];
  }
  if (await attempt({ label: "Add a menu", edits })) choose({ part: name, trying: false });
}
