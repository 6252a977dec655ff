// Ways to begin a show: from files, from a template, or from what is published.
import { element } from "../dom.js";
import { choose } from "./chosen.js";
import { cards, dialog } from "./dialogs.js";
import { attempt, draft, watch } from "./draft.js";
import { outline } from "./outline.js";
import { block, button, hint, icon } from "./parts.js";
import { browse, playFiles, takeDrops } from "./uploads.js";

const toFirstScene = () => choose({ part: outline().scenes[0]?.name ?? null });

async function startFrom(template, title) {
  if (await attempt({ label: `Start from ${title}`, edits: [{ op: "start", template }] })) toFirstScene();
}

function dropPlace(take) {
  const bring = (options) => async () => take(await browse(options));
  const node = block("drop-place", icon("picture"), element("h3", {}, "Drop a photo here"),
    hint("Or several, a clip, a PDF, a 3D model, or a whole folder."), block("adders",
      button("Choose files", bring({ multiple: true }), "primary"),
      button("Choose a folder", bring({ webkitdirectory: true }))));
  takeDrops(node, take);
  return node;
}

const templates = (done) => draft.templates.map(({ name, title, summary }) =>
  ({ title, text: summary, picture: `editor/templates/${name}.webp`,
    pick: () => { done(); startFrom(name, title); } }));

/** Asks what a new show is to begin with. */
export const startAfresh = () => dialog("Start a new show", (done) => [
  hint("It takes the draft's place. Undo brings the draft back, and visitors see nothing until you publish."),
  dropPlace((entries) => { if (entries.length) done(playFiles(entries, null, true)); }),
  cards([
    ...templates(done),
    { title: "Empty", text: "No scenes yet.", pick: () => done(startFrom(null, "nothing")) },
  ]),
], "wide");

/** @returns {HTMLElement} What stands in the picture's place while there are no scenes. */
export function welcome() {
  const node = block("welcome", dropPlace((entries) => playFiles(entries, null)),
    element("h2", {}, "Or start from a template"), cards(templates(() => {})));
  watch(() => { node.hidden = outline().scenes.length > 0; });
  return node;
}
