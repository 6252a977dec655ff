// The pane with the zones that lie on the chosen scene.
import { element } from "../dom.js";
import { addPart, askForType } from "./actions.js";
import { chosen, chosenScene, inPicture } from "./chosen.js";
import { draft, watch } from "./draft.js";
import { partList } from "./list.js";
import { plainTile } from "./menu.js";
import { outline, partNamed, placeText } from "./outline.js";
import { block, button, hint, icon } from "./parts.js";

const hasPicture = () => inPicture() && Boolean(draft.preview.picture);

// Each new one lies a little further on, so that none hides the last.
function place(owner, ...size) {
  const shift = (owner.zones.length % 6) * 0.05;
  return placeText([(size.length ? 0.3 : 0.4) + shift, 0.3 + shift, ...size]);
}

async function addZone(owner) {
  const blank =
    { title: "Plain tile", text: "A block of colour with a label, which can lead to another scene." };
  const answer = await askForType(owner.name === null ? "Add a zone over every scene" : "Add a zone", blank);
  if (answer) await addPart({ kind: "zone", owner: owner.name }, answer.wish || "tile",
    [["at", place(owner, 0.3, 0.25)], ...answer.keys.length ? answer.keys : plainTile("Next", "next")]);
}

function addSpot(wish, ...size) {
  const scene = chosenScene();
  const key = size.length && !hasPicture() ? "at" : "on";
  addPart({ kind: "zone", owner: scene.name }, wish,
    [[key, place(scene, ...size)], ["caption", "Your words"]]);
}

/** @returns {HTMLElement} */
export function zonesPane() {
  const add = (label, act) => button([icon("add"), label], act, "small");
  const [own, shared] = [partList("Zones", true), partList("Zones over every scene", true)];
  const pin = add("Pin", () => addSpot("pin"));
  const adders = [add("Zone", () => addZone(chosenScene())),
    add("Hot spot", () => addSpot("spot", 0.2, 0.2)), pin];
  const everywhere = element("h2", {}, "Over every scene");
  const none = hint("A zone puts words, a picture or a clip in a rectangle. A hot spot is an invisible " +
    "place to tap. A pin marks a detail of the picture, and opens a caption.");
  watch(() => {
    const scene = chosenScene();
    const part = partNamed(chosen.part ?? null);
    own.show(scene?.zones ?? [], part);
    shared.show(outline().show.zones, part);
    for (const adder of adders) adder.disabled = !scene || (adder === pin && !hasPicture());
    everywhere.hidden = !outline().show.zones.length;
    none.hidden = scene?.zones.length > 0;
  });
  return block("", block("adders", ...adders, add("Zone on every scene", () => addZone(outline().show))),
    none, own.node, everywhere, shared.node);
}
