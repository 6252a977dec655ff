// The bar over the editor: how the draft stands, undo, the menu and Publish.
import { saveAs } from "../api.js";
import { ask, complain, element } from "../dom.js";
import { menu } from "./dialogs.js";
import { draft, link, send, watch } from "./draft.js";
import { openDocument } from "./files.js";
import { languageSwitch } from "./languages.js";
import { allow, block, button, labelled, say, tell, tool } from "./parts.js";
import { publish, publishing, rollBack } from "./publish.js";
import { startAfresh } from "./start.js";
import { sending } from "./uploads.js";

/** @returns {[string, string, string]} A tone, a word or two, and what that means. */
function standing(onUnit) {
  const unsent = link.waiting || link.typing.size;
  if (link.trouble)
    return ["bad", unsent ? "Not saved yet" : "Offline", `${link.trouble} Trying again; keep this open.`];
  if (sending.what) return ["warn", `Sending, ${Math.floor(sending.share * 100)}%`, sending.what];
  if (publishing || draft.publish.busy) return ["warn", "Working…", ""];
  if (link.held.size) return ["bad", "Not saved", "A change waits for your answer."];
  if (unsent) return ["warn", link.waiting ? "Saving…" : "Editing…", ""];
  if (draft.changed) return ["warn", "Draft saved", onUnit
    ? "Visitors see none of it until you publish." : "The folder stays as it is until you publish."];
  return ["good", "No changes", onUnit ? "This is the published show." : "This is the show in the folder."];
}

async function step(verb) {
  if (!draft[verb] && !link.waiting) return;
  const reply = await send(verb);
  if (!reply.ok) complain(reply);
  else if (verb === "undo") tell(`Undone: ${reply.result.redo ?? "the last change"}`);
  else tell(`Done again: ${reply.result.undo}`);
}

// In a field with typing in it, Ctrl+Z is the field's own.
function undoByKey(event) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const typing = event.target.matches("[type=search]") ||
    (link.typing.size && event.target.matches("input, textarea"));
  if (!["z", "y"].includes(key) || typing || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  step(key === "y" || event.shiftKey ? "redo" : "undo");
}

/** @returns {any[]} */
function menuItems(onUnit) {
  const save = (path, name) => async () => complain(await saveAs(path, name));
  const drop = async () =>
    await ask("Discard all changes that are not published? Undo brings them back.", "Discard") &&
    complain(await send("discard"));
  return [
    ["Start a new show", startAfresh],
    ["Edit show.ini as text", () => openDocument(draft.ini)],
    ["Download the draft", save("api/draft/show.zip", "draft.zip")],
    onUnit && ["Download the published show", save("api/show.zip", "show.zip")],
    onUnit && ["Download what visitors saved", save("api/saved.zip", "saved.zip")],
    draft.changed && ["Discard the draft", drop],
    draft.publish.can_roll_back && ["Roll back", rollBack],
  ].filter(Boolean);
}

/** @type {(onUnit: boolean) => HTMLElement} */
export function toolbar(onUnit) {
  const [word, meaning] = [element("strong", {}), element("span", {})];
  const state = element("p", { className: "standing", role: "status" }, word, meaning);
  const steps = {
    undo: tool("undo", "Undo", () => step("undo")),
    redo: tool("redo", "Redo", () => step("redo")),
  };
  const node = block("toolbar", state, languageSwitch(), steps.undo, steps.redo,
    menu("More", () => menuItems(onUnit)), button("Publish", publish, "primary"));
  addEventListener("keydown", (event) => node.offsetParent && undoByKey(event));
  watch(() => {
    const [tone, ...words] = standing(onUnit);
    state.dataset.tone = tone;
    [word, meaning].forEach((part, i) => say(part, words[i]));
    for (const [verb, name] of [["undo", "Undo"], ["redo", "Redo"]]) {
      labelled(steps[verb], draft[verb] ? `${name}: ${draft[verb]}` : name);
      allow(steps[verb], Boolean(draft[verb]));
    }
  });
  return node;
}
