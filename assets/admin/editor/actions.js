// What can be done to a whole scene or zone.
import { ask } from "../dom.js";
import { choose, chosen, chosenScene } from "./chosen.js";
import { cards, dialog, prompt } from "./dialogs.js";
import { attempt, draft, tables } from "./draft.js";
import { addMenu } from "./menu.js";
import { freeName, outline, partNamed, plain, setting, spelt, titleOf, typeOf } from "./outline.js";
import { capital, some } from "./parts.js";
import { pickFile } from "./picker.js";
import { describe, pointersAt, pointingAt, withoutLines } from "./pointers.js";
import { stemOf } from "./uploads.js";

/** @typedef {import("./outline.js").Part} Part */
/** @typedef {{title: string, text: string}} Blank The choice of no type. */

/** @type {(part: Part) => Part[]} Those among which it has its place. */
export const likeOf = (part) => part.owner?.zones ?? outline().scenes;
/** @returns {string | null} The scene before which a new one goes. */
export const nextScene = () => outline().scenes[chosenScene()?.number]?.name ?? null;

/** @type {(what: object, wish: string, keys: string[][]) => Promise<boolean>} */
export async function addPart(what, wish, keys) {
  let name;
  const edits = () => [{ op: "add", ...what, name: name = freeName(wish), keys }];
  const added = await attempt({ label: `Add “${freeName(wish)}”`, edits });
  if (added) choose({ part: name, pane: "details", trying: false });
  return added;
}

/** @type {(title: string, blank: Blank) => Promise<import("./draft.js").Kind | null>} Null is the blank. */
export const pickType = (title, blank) => dialog(title, (done) => [cards([
  { ...blank, pick: () => done(null) },
  ...tables.types.map((type) => ({ title: capital(type.name), text: type.summary, pick: () => done(type) })),
])], "wide");

/**
 * Asks for a type, and then for the file that it needs.
 * @type {(title: string, blank: Blank) => Promise<{wish: string, keys: string[][]} | undefined>}
 */
export async function askForType(title, blank) {
  const type = await pickType(title, blank);
  if (!type) return type === null ? { wish: "", keys: [] } : undefined;
  const keys = [["type", type.name]];
  const main = type.params.find(({ name }) => name === type.file_key);
  const words = type.params.find((param) => param.words && param.type === "text" && !param.initial);
  if (words && !main?.required) return { wish: type.name, keys: [...keys, [words.name, "Your words"]] };
  const path = main && await pickFile(main, !main.required);
  if (main && path === undefined) return undefined;
  return { wish: (path && stemOf(path)) || type.name, keys: path ? [...keys, [main.name, path]] : keys };
}

/** @type {() => Promise<void>} */
export async function addScene() {
  const answer = await askForType("Add a scene",
    { title: "Menu", text: "A first scene, with a tile for each of the others, up to twelve." });
  if (answer?.keys.length) await addPart({ kind: "scene", before: nextScene() }, answer.wish, answer.keys);
  else if (answer) await addMenu();
}

/** @type {(part: Part) => Promise<void>} */
export async function copyPart(part) {
  let name;
  const edits = () => [{ op: "copy", section: part.name, name: name = freeName(part.name) }];
  if (await attempt({ label: `Copy ${titleOf(part)}`, edits })) choose({ part: name });
}

/** @type {(name: string, to: (place: number) => number) => Promise<boolean>} Places count from 0. */
export const movePart = (name, to) => attempt({
  label: `Move “${name}”`,
  edits() {
    const part = partNamed(name);
    const like = part ? likeOf(part) : [];
    const others = like.filter((other) => other !== part);
    return [{ op: "move", section: name, before: others[Math.max(to(like.indexOf(part)), 0)]?.name ?? null }];
  },
});

/** @type {(part: Part) => Promise<void>} */
export async function renamePart(part) {
  const { revision } = draft;
  const pointers = pointersAt(part.name);
  await prompt({
    title: `Rename ${titleOf(part)}`, label: "Name", yes: "Rename", value: part.name,
    help: `Visitors do not see this name.${pointers.length ? " Whatever leads here will follow." : ""}`,
    accept(name) {
      const twin = partNamed(name);
      if (twin && twin.name !== part.name) return `There is already a ${twin.kind} “${twin.name}”.`;
      if (!name || new Blob([name]).size > 200) return "A name has from 1 to 200 bytes.";
      if (/->|→|]/.test(name)) return "A name cannot hold ] or an arrow.";
      if (/^(demo|playlist|none)$/i.test(name) && pointers.some(({ line }) => line.key === "attract"))
        return `The scene that plays when idle cannot be called “${name}”.`;
      if (name === part.name) return undefined;
      const edits = () =>
        [...pointingAt(pointersAt(part.name), name), { op: "rename", section: part.name, name }];
      attempt({ label: `Rename ${titleOf(part)}`, edits, revision, typed: () => name })
        .then((renamed) => renamed && choose({ part: name }));
      return undefined;
    },
  });
}

/** @type {(part: Part) => Promise<void>} */
export async function removePart(part) {
  const { revision } = draft;
  const outside = () => pointersAt(part.name)
    .filter((found) => ![found.part.name, found.part.owner?.name].includes(part.name));
  const ways = [...new Set(outside().map(describe))];
  if (ways.length &&
    !await ask(`Remove ${titleOf(part)}? What leads to it goes too: ${some(ways)}.`, "Remove")) return;
  const edits = () => [...withoutLines(outside()), { op: "remove", section: part.name }];
  await attempt({ label: `Remove ${titleOf(part)}`, edits, revision });
}

/**
 * The edits that give it another type, and remove the keys that only the old type had.
 * @type {(part: Part, key: string, name: string) => object[]}
 */
export function retyping(part, key, name) {
  const [old, fresh] = [typeOf(part, chosen.language), tables.types.find((type) => type.name === name)];
  const find = (params, line) => params?.find((param) => param.name === line.key);
  const stale = part.keys.filter((line) => {
    const [was, is] = [find(old?.params, line), find(fresh?.params, line)];
    const fits = is && was?.type === is.type &&
      (is.type !== "choice" || is.choices.includes(plain(line.value)));
    return was && !fits;
  });
  return [
    setting(part, key, ...name ? [name] : []),
    ...stale.map((line) => setting(part, spelt(line.key, line.language))),
  ];
}
