// The dialog that gives a key its file: one of the draft's, or a new one.
import { element } from "../dom.js";
import { dialog } from "./dialogs.js";
import { draft } from "./draft.js";
import { fileFace, fileList } from "./file-list.js";
import { askForNewFile } from "./files.js";
import { block, button, hint, icon } from "./parts.js";
import { besideOthers, browse, nameOfAll, putFiles, takeDrops } from "./uploads.js";

/** @typedef {import("../fields.js").Param} Param */

function folders() {
  const paths = draft.files.flatMap(({ path }) =>
    [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index)));
  return [...new Set(paths)].map((path) => ({ path, size: 0, folder: true }));
}

/**
 * Adds files for a key, and gives the path that it should have. Several for a key that takes a
 * folder are put in one.
 * @type {(param: Param, entries: import("./uploads.js").Entry[]) => Promise<string | undefined>}
 */
export async function bringFor(param, entries) {
  if (!entries.length) return undefined;
  const loose = param.folder && new Set(entries.map(({ path }) => path.split("/")[0])).size > 1;
  const files = besideOthers(entries.map(({ path, file }) =>
    ({ path: loose ? `${param.name}/${path}` : path, file })));
  if (!await putFiles(`Add ${nameOfAll(files)}`, files)) return undefined;
  return param.folder ? files[0].path.split("/")[0] : files[0].path;
}

/** @type {(param: Param, optional: boolean) => Promise<string | undefined>} "" is no file. */
export const pickFile = (param, optional) => dialog(`Choose a file: ${param.label}`, (done) => {
  // What visitors read is in a file of text, and little else is.
  const files = [...param.folder ? folders() : [],
    ...param.words ? [] : draft.files.filter(({ text }) => !text),
    ...draft.files.filter(({ path, text }) => text && path !== draft.ini)];
  const list = fileList(() => files, (file) =>
    element("li", {}, button(fileFace(file), () => done(file.path))));
  const bring = (options) => async () => {
    const entries = await browse(options);
    if (entries.length) done(bringFor(param, entries));
  };
  const body = block("picker", hint(param.help.replaceAll("`", "")), block("adders",
    button([icon("upload"), "From this device"], bring({ multiple: param.folder }), "primary"),
    ...param.folder ? [button([icon("folder"), "A folder"], bring({ webkitdirectory: true }))] : [],
    ...param.words ? [button([icon("add"), "Write a new one"], () => done(askForNewFile()))] : [],
    ...(param.choices ?? []).map((word) => button(word, () => done(word))),
    ...optional ? [button("No file", () => done(""))] : []), list.node);
  takeDrops(body, (entries) => done(bringFor(param, entries)));
  list.show();
  return [body];
}, "wide");
