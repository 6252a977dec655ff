// What the person is working on. The preview follows it, and it follows a touch in the preview.
import { patience, pause, post } from "../api.js";
import { draft, link, redraw, refresh, watch } from "./draft.js";
import { folded, languages, outline, partNamed, plain, valueOf } from "./outline.js";

/** It outlasts a reload. */
export const chosen = {
  /** @type {string} The scene in the picture. */
  scene: undefined,
  /** @type {string | null} Whose keys the form shows: that scene, a zone, or with null the show. */
  part: undefined,
  language: "",
  /** The only pane on a phone. */
  pane: "scenes",
  /** The pane under the picture on a wider screen. */
  bench: "zones",
  /** @type {string} The file that is open as text. */
  path: undefined,
  /** Whether fingers reach the scene, and not its zones' frames. */
  trying: false,
  /** @type {string} A key for the form to bring into view, once. */
  key: undefined,
};
Object.assign(chosen, JSON.parse(sessionStorage.getItem("chosen")), { trying: false, key: undefined });

let number = 1; // of the scene, for when it goes
let asking = false;
let asked;

/** @param {Partial<typeof chosen>} wishes */
export function choose(wishes) {
  if (pictureState() === "elsewhere") asked = undefined;
  Object.assign(chosen, wishes);
  const part = "part" in wishes && partNamed(wishes.part);
  const scene = part && (part.owner ?? part);
  if (scene && scene.kind === "scene" && scene.name !== chosen.scene) {
    chosen.scene = scene.name;
    // The last scene's page must not seem to be this one's.
    const itsOwn = [draft.ini, ...scene.keys.map(({ value }) => value)].includes(chosen.path);
    if (chosen.bench === "document" && !itsOwn) chosen.bench = "zones";
  }
  if (wishes.pane && !["scenes", "details"].includes(wishes.pane)) chosen.bench = wishes.pane;
  redraw();
}

/** @returns {import("./outline.js").Part | undefined} */
export const chosenScene = () => (chosen.scene === undefined ? undefined : partNamed(chosen.scene));

/** @returns {boolean} Whether the picture is of the chosen scene. */
export const inPicture = () => folded(draft.preview?.scene ?? "") === folded(chosen.scene ?? "");

/** @returns {"here" | "coming" | "elsewhere"} The same, with the language. */
export function pictureState() {
  const { language, behind } = draft.preview;
  if (inPicture() && plain(language ?? chosen.language) === plain(chosen.language)) return "here";
  return asking || behind ? "coming" : "elsewhere";
}

// Undo, or another editor, may have taken away what was chosen.
function mend() {
  const { scenes } = outline();
  const scene = chosenScene()?.kind === "scene" ? chosenScene() : scenes[Math.min(number, scenes.length) - 1];
  chosen.scene = scene?.name;
  number = scene?.number ?? 1;
  const part = chosen.part === undefined ? undefined : partNamed(chosen.part);
  const belongs = part && [scene, outline().show].includes(part.owner ?? part);
  chosen.part = belongs ? part.name : chosen.scene ?? null;
  chosen.language = languages().find((code) => plain(code) === plain(chosen.language)) ??
    languages()[0] ?? "";
}

// The chosen zone is in the picture whatever its `when`.
const timedZone = () =>
  (partNamed(chosen.part).owner && valueOf(partNamed(chosen.part), "when") ? chosen.part : null);

async function askForView() {
  const view = { scene: chosen.scene, language: chosen.language, zone: timedZone() };
  const { made } = link;
  asked = undefined;
  asking = true;
  const { ok } = await post("api/draft/view", {
    body: JSON.stringify({ ...view, language: view.language || null, after: draft.revision }),
    signal: patience(30000),
  });
  if (!ok) await pause(1000);
  await refresh();
  asked = ok ? { ...view, made } : undefined;
  asking = false;
  redraw();
}

/** Keeps the choice and the preview in step. Call it before anything else watches the draft. */
export function followChoice() {
  watch(() => {
    const { scene, language } = draft.preview;
    const wasAsked = () => asked && asked.scene === chosen.scene && asked.language === chosen.language;
    if (chosen.trying && scene && pictureState() === "elsewhere" && wasAsked() && asked.made === link.made) {
      if (!inPicture()) chosen.part = scene;
      Object.assign(chosen, { scene, language: language ?? "" });
      Object.assign(asked, { scene, language: language ?? "" });
    }
    mend();
    sessionStorage.setItem("chosen", JSON.stringify(chosen));
    if (asking || link.trouble || chosen.scene === undefined) return;
    // Editors share the picture. Each takes it back by doing something, and never by itself.
    if (!wasAsked() || asked.zone !== timedZone() ||
      (pictureState() === "elsewhere" && asked.made !== link.made)) askForView();
    else if (pictureState() === "here") asked.made = link.made;
  });
}
