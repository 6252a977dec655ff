// The two ways in which someone else gets there first: another editor changes the draft, or the
// published show changes under it. Neither side's work is dropped without the person's word.
import { complain, element } from "../dom.js";
import { cards, dialog } from "./dialogs.js";
import { draft, link, send, watch } from "./draft.js";
import { block, button, hint, say, some, sync } from "./parts.js";

const version = (title, text) => element("figure", {}, element("figcaption", {}, title),
  element("pre", { dir: "auto", tabIndex: 0 }, text || "(nothing)"));

/** Asks what to keep, now that the published show has changed. */
export async function settleConflict() {
  const { conflict, revision } = draft;
  const { id, files, file_count: count, clashes } = conflict;
  const clash = ({ path, draft: ours, show }) => block("clash", element("h4", {}, path), ours === null
    ? hint("Both have changed this file, and only one can stay.")
    : block("versions", version("In the draft", ours), version("In the published show", show)));
  const winner = clashes.length ? " Where the two clash, the draft wins." : "";
  const keep = await dialog("The published show has changed", (done) => [
    element("p", {},
      `Since this draft began, an install, a rollback or an edit on disk has changed ${some(files, count)}. ` +
      (clashes.length ? "Some of that clashes with the draft:" : "None of that clashes with the draft.")),
    ...clashes.slice(0, 20).map(clash),
    clashes.length > 20 && hint(`And ${clashes.length - 20} more.`),
    cards([
      { title: "Keep both", text: `Bring their changes into the draft.${winner}`, pick: () => done("both") },
      { title: "Keep only the draft", text: "Their changes go when you publish.", pick: () => done("draft") },
      { title: "Keep only theirs", text: "The draft starts again from theirs. Redo brings it back.",
        pick: () => done("show") },
    ]),
    hint("Until you publish, Undo and Redo reach the other versions."),
  ], "wide");
  if (keep) complain(await send("resolve", () => ({ conflict: id, keep }), revision));
}

function heldNotice({ change, why, decide }) {
  const from = /** @type {HTMLElement} */ (document.activeElement);
  const answer = (again) => () => { from.focus(); decide(again); };
  const versions = block("versions", ...change.typed ? [version("Yours", change.typed())] : []);
  Promise.resolve(change.now?.()).then((text) =>
    text === undefined || versions.append(version("Now in the draft", text)));
  const node = block("notice held", element("p", { role: "alert" },
    element("strong", {}, `Not applied: ${change.label}. `), why),
  versions,
  block("adders", button("Apply mine", answer(true), "primary"), button("Drop mine", answer(false))));
  node.dataset.tone = "warn";
  const update = () => change.typed && say(versions.querySelector("pre"), change.typed() || "(nothing)");
  return { node, update };
}

/** @returns {HTMLElement} */
export function conflictNotices() {
  const held = block("held-changes");
  const outside = block("notice", element("p", { role: "alert" },
    element("strong", {}, "The published show has changed since this draft began. "), "Nothing is lost."),
  button("Choose what to keep", settleConflict));
  outside.dataset.tone = "warn";
  watch(() => {
    outside.hidden = !draft.conflict;
    sync(held, [...link.held], (each) => each, heldNotice);
  });
  return block("conflicts", outside, held);
}
