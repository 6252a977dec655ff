// The top of the form: what is chosen, and what can be done to it as a whole.
import { element } from "../dom.js";
import { copyPart, likeOf, movePart, removePart, renamePart } from "./actions.js";
import { choose, chosen, inPicture } from "./chosen.js";
import { prompt } from "./dialogs.js";
import { attempt, draft } from "./draft.js";
import { placeOf } from "./frames.js";
import { SCREEN, into, outOf, tidy } from "./geometry.js";
import { isPin, kindOf, placeText, setting, titleOf, typeOf, valueOf } from "./outline.js";
import { allow, block, button, capital, icon, say } from "./parts.js";

async function moveFar(scene) {
  const { length } = likeOf(scene);
  const number = await prompt({
    title: `Move ${titleOf(scene)}`, label: `To place number, from 1 to ${length}`, yes: "Move",
    value: String(scene.number),
    accept: (text) =>
      (/^\d+$/.test(text) && +text >= 1 && +text <= length ? undefined : "That is not one of the places."),
  });
  if (number) await movePart(scene.name, () => +number - 1);
}

// Between `at` and `on`, without moving it.
function anchor(zone, onPicture) {
  const { key, box, frame } = placeOf(zone);
  const text = placeText(tidy(into(outOf(box, frame), onPicture ? draft.preview.picture : SCREEN)));
  return attempt({
    label: `Fix ${titleOf(zone)} to the ${onPicture ? "picture" : "screen"}`,
    edits: [setting(zone, key), setting(zone, onPicture ? "on" : "at", text)],
  });
}

/** @returns {{node: HTMLElement, show: (part: import("./outline.js").Part) => void}} */
export function formHeading() {
  let part;
  const name = element("h3", { dir: "auto", tabIndex: -1 });
  const whereabouts = element("span", {});
  const back = icon("left");
  const crumb = button([back, whereabouts], () =>
    (part.owner ? choose({ part: chosen.scene ?? null }) : moveFar(part)), "crumb");
  const move = (step) => () => {
    if (likeOf(part)[likeOf(part).indexOf(part) + (part.owner ? -step : step)])
      movePart(part.name, (place) => place + (part.owner ? -step : step));
  };
  const action = (name, label, act) => button([icon(name), label], act, "tool");
  const [up, down] = [action("up", "", move(-1)), action("down", "", move(1))];
  const tools = block("tools", action("rename", "Rename", () => renamePart(part)),
    action("copy", "Copy", () => copyPart(part)),
    up, down, action("remove", "Remove", () => removePart(part)));
  const follows = element("input",
    { type: "checkbox", role: "switch", onchange: () => anchor(part, follows.checked) });
  const following = element("label", { className: "follows" }, "Stays on its detail of the picture", follows);

  function show(fresh) {
    part = fresh;
    say(name, part.name ?? "The whole show");
    tools.hidden = crumb.hidden = part.kind === "show";
    follows.checked = Boolean(valueOf(part, "on"));
    const canFollow = part.owner?.name && (follows.checked || typeOf(part.owner)?.file_key) && !isPin(part);
    following.hidden = !canFollow || !inPicture() || !draft.preview.picture || !placeOf(part);
    if (part.kind === "show") return;
    const like = likeOf(part);
    const [first, last] = [part === like[0], part === like.at(-1)];
    const zone = valueOf(part, "type") ? "Zone" : capital(kindOf(part));
    back.toggleAttribute("hidden", !part.owner);
    say(whereabouts, !part.owner ? `Scene ${part.number} of ${like.length}`
      : part.owner.name === null ? `${zone} over every scene` : `${zone} on ${titleOf(part.owner)}`);
    crumb.title = part.owner ? "Back to the scene" : "Move to another place";
    say(up.lastChild, part.owner ? "Forward" : "Earlier");
    say(down.lastChild, part.owner ? "Backward" : "Later");
    allow(up, !(part.owner ? last : first));
    allow(down, !(part.owner ? first : last));
  }
  return { node: block("form-heading", block("title", crumb, name), tools, following), show };
}
