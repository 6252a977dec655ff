// The pane with the show's scenes.
import { element } from "../dom.js";
import { addScene } from "./actions.js";
import { choose, chosen, chosenScene } from "./chosen.js";
import { watch } from "./draft.js";
import { partList } from "./list.js";
import { outline, valueOf } from "./outline.js";
import { block, button, icon, say } from "./parts.js";

/** @returns {HTMLElement} */
export function scenesPane() {
  const title = element("bdi", {});
  const show = button(block("words", title, element("small", {}, "Title, pace, colours, languages")),
    () => choose({ part: null, pane: "details" }), "whole-show");
  const list = partList("Scenes", false);
  watch(() => {
    say(title, valueOf(outline().show, "title", chosen.language) || "The whole show");
    show.ariaCurrent = chosen.part === null ? "true" : null;
    list.show(outline().scenes, chosenScene());
    list.node.classList.toggle("aside", chosen.part === null);
  });
  return block("", show, block("heading", element("h2", {}, "Scenes"),
    button([icon("add"), "Add scene"], addScene, "small")), list.node);
}
