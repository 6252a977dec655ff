// The pane with the draft's files.
import { saveAs } from "../api.js";
import { ask, complain, element } from "../dom.js";
import { choose } from "./chosen.js";
import { answers, dialog, prompt } from "./dialogs.js";
import { addressOf, attempt, draft, readDocument, watch } from "./draft.js";
import { fileFace, fileList } from "./file-list.js";
import { folded, linesWhere, paramOf, titleOf } from "./outline.js";
import { block, button, hint, icon, some, tool } from "./parts.js";
import { besideOthers, browse, fileNamed, nameOfAll, putFiles, takeDrops } from "./uploads.js";

const BEGINNINGS = { md: "# Title\n\nYour words\n", csv: "Item,Price\nTea,2.50\n", txt: "Your words\n" };

/** @type {(path: string) => void} */
export const openDocument = (path) => choose({ path, pane: "document" });

const create = (path, text) => attempt({ label: `Add ${path}`, edits: [{ op: "write", path, text }] });

/** @returns {Promise<string | undefined>} The path of a new file of text. */
export async function askForNewFile() {
  const whole = (name) => (/\.\w+$/.test(name) ? name : `${name}.md`);
  const name = await prompt({
    title: "Write a new file", label: "Name", yes: "Create",
    value: besideOthers([{ path: "page.md", file: null }])[0].path,
    help: "End it with .md for a page, .csv for a table, or .txt for plain words.",
    accept: (text) => (fileNamed(whole(text)) ? "There is already a file of that name." : undefined),
  });
  if (!name) return undefined;
  const path = whole(name);
  const text = BEGINNINGS[path.split(".").pop().toLowerCase()] ?? "";
  if (!await create(path, text)) return undefined;
  openDocument(path);
  return path;
}

/** @type {(original: string, language: string) => Promise<string | undefined>} A copy to translate. */
export async function copyFor(original, language) {
  const path = original.replace(/(\.[^./]*)?$/, `.${language}$1`);
  if (fileNamed(path)) return path;
  const { text, errors = ["No connection."] } = await readDocument(original) ?? {};
  if (text === undefined) return void complain({ ok: false, errors });
  return await create(path, text) ? path : undefined;
}

async function add(entries) {
  const twins = entries.map(({ path }) => fileNamed(path)?.path).filter(Boolean);
  const files = !twins.length ? entries : await dialog("Replace files?", (done) => [
    element("p", {}, `The draft already has ${some(twins)}.`),
    answers(done,
      button("Replace", () =>
        done(entries.map(({ path, file }) => ({ path: fileNamed(path)?.path ?? path, file }))), "primary"),
      button("Keep both", () => done(besideOthers(entries)))),
  ]);
  if (files?.length) await putFiles(`Add ${nameOfAll(files)}`, files);
}

async function replace(path) {
  const [entry] = await browse();
  if (entry) await putFiles(`Replace ${path}`, [{ path, file: entry.file }]);
}

async function remove(path) {
  const { revision } = draft;
  const uses = linesWhere(({ key, value }, part) =>
    folded(value.replaceAll("\\", "/")) === folded(path) && paramOf(part, key)?.type === "file");
  const users = [...new Set(uses.map(({ part }) => titleOf(part)))];
  if (users.length && !await ask(`Delete ${path}? It is used by ${some(users)}.`, "Delete")) return;
  await attempt({ label: `Delete ${path}`, edits: [{ op: "delete", path }], revision });
}

function makeRow(file) {
  const { path } = file;
  return element("li", {}, ...fileFace(file),
    ...file.text ? [tool("rename", `Edit ${path}`, () => openDocument(path))] : [],
    tool("upload", `Replace ${path}`, () => replace(path)),
    tool("download", `Download ${path}`, async () =>
      complain(await saveAs(addressOf("file", path), path.split("/").pop()))),
    ...path === draft.ini ? [] : [tool("remove", `Delete ${path}`, () => remove(path))]);
}

/** @returns {HTMLElement} */
export function filesPane() {
  const list = fileList(() => draft.files, makeRow);
  const bring = (options) => async () => add(await browse(options));
  const node = block("", block("heading", hint("Drop files here to add or replace them."), block("adders",
    button([icon("upload"), "Add files"], bring({ multiple: true }), "small"),
    button([icon("folder"), "Add a folder"], bring({ webkitdirectory: true }), "small"),
    button([icon("add"), "New page"], askForNewFile, "small"))), list.node);
  takeDrops(node, add);
  watch(list.show);
  return node;
}
