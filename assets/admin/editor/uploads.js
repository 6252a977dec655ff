// Bringing files from the person's computer into the draft.
import { pause, upload } from "../api.js";
import { ask, element } from "../dom.js";
import { counted } from "../facts.js";
import { listDropped } from "../folder.js";
import { choose } from "./chosen.js";
import { attempt, draft, link, redraw } from "./draft.js";
import { folded, outline } from "./outline.js";
import { some, tell } from "./parts.js";

/** @typedef {{path: string, file: Blob}} Entry */

const CLUTTER = /(^|\/)(\.|(thumbs\.db|desktop\.ini|__macosx|@eadir)(\/|$))/i;
const TRIES = 5;
let queue = Promise.resolve(false);

/** What is being sent, and how much of it has gone. */
export const sending = { what: "", share: 0 };

/** @type {(path: string) => string} Its name with no folder or extension, fit to be a scene's. */
export const stemOf = (path) => path.replace(/^.*\/|\.[^./]*$|->|[→\]"]/g, "").trim().slice(0, 48);

/** @type {(path: string) => import("./draft.js").File | undefined} In any letter case. */
export const fileNamed = (path) =>
  draft.files.find((file) => folded(file.path) === folded(path.replaceAll("\\", "/")));

/** @type {(entries: Entry[]) => Entry[]} Renamed where they would replace something. A folder stays whole. */
export function besideOthers(entries) {
  const topOf = (path) => path.split("/")[0];
  const taken = new Set(draft.files.map(({ path }) => folded(topOf(path))));
  const names = new Map();
  return entries.map(({ path, file }) => {
    const top = topOf(path);
    if (!names.has(top)) {
      let name = top;
      for (let n = 2; taken.has(folded(name)); n++)
        name = top.replace(top === path ? /(\.[^.]*)?$/ : /()$/, `-${n}$1`);
      taken.add(folded(name));
      names.set(top, name);
    }
    return { path: names.get(top) + path.slice(top.length), file };
  });
}

const wanted = (entries) => entries.filter(({ path }) => !CLUTTER.test(path))
  .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));

/**
 * It never settles if none is chosen.
 * @type {(options?: {multiple?: boolean, webkitdirectory?: boolean}) => Promise<Entry[]>}
 */
export const browse = (options) => new Promise((resolve) => {
  document.querySelector("#browse")?.remove();
  const input = element("input", { id: "browse", type: "file", hidden: true, ...options });
  input.onchange = () => {
    resolve(wanted([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }))));
    input.remove();
  };
  document.body.append(input);
  input.click();
});

/**
 * The innermost such node has a drop.
 * @type {(node: HTMLElement, take: (entries: Entry[]) => any) => void}
 */
export function takeDrops(node, take) {
  node.ondragover = node.ondragleave = node.ondrop = async (event) => {
    const { types, items } = event.dataTransfer;
    if (!types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    node.classList.toggle("dropping", event.type === "dragover");
    if (event.type !== "drop") return;
    const lists = [...items].filter(({ kind }) => kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? listDropped(entry) : [{ path: file.name, file }];
    });
    await Promise.all(lists).then((found) => wanted(found.flat())).then(
      (entries) => (entries.length ? take(entries) : tell("There are no files in that.")),
      (error) => tell(`Nothing was added, since the browser cannot read all of it: ${error.message}`));
  };
}

async function sendAll(entries) {
  const total = entries.reduce((sum, { file }) => sum + file.size, 1);
  const puts = [];
  let sent = 0;
  for (const { path, file } of entries) {
    sending.what = entries.length > 1 ? `${path} (${puts.length + 1} of ${entries.length})` : path;
    const progress = (share) => { sending.share = (sent + share * file.size) / total; redraw(); };
    let reply;
    progress(0);
    for (let tries = 1; !(reply = await upload("api/draft/upload", file, progress)).ok; tries++) {
      if (!reply.lost || tries === TRIES) return { errors: [`Nothing was added. ${path}:`, ...reply.errors] };
      await pause(1000 * tries);
    }
    puts.push({ op: "put", path, upload: reply.result });
    sent += file.size;
  }
  return { puts };
}

/**
 * Puts files in the draft, as one step of undo with whatever `around` makes of the puts.
 * @type {(label: string, entries: Entry[], around?: (puts: object[]) => object[]) => Promise<boolean>}
 */
export function putFiles(label, entries, around = (puts) => puts) {
  const { revision } = draft;
  link.typing.set(entries, null);
  return queue = queue.then(async () => {
    const { puts, errors } = await sendAll(entries);
    sending.what = "";
    link.typing.delete(entries);
    redraw();
    if (errors) tell(errors.join(" "));
    return !errors && attempt({ label, edits: () => around(puts), revision });
  });
}

/** @type {(entries: Entry[]) => string} */
export const nameOfAll = (entries) => (entries.length > 1 ? counted(entries.length, "file") : entries[0].path);

/**
 * Makes a scene of each file that can play. A folder with a show.ini replaces the whole draft.
 * @type {(entries: Entry[], before: string | null, afresh?: boolean) => Promise<void>}
 */
export async function playFiles(entries, before, afresh = false) {
  if (!entries.length) return;
  const start = [{ op: "start", template: null }];
  const ini = entries.find(({ path }) => /^([^/]*\/)?show\.ini(\.txt)?$/i.test(path));
  const top = ini?.path.replace(/[^/]*$/, "");
  if (ini && entries.every(({ path }) => path.startsWith(top))) {
    if (!afresh && outline().scenes.length &&
      !await ask("This is a whole show. Put it in place of the draft?", "Replace the draft")) return;
    const files = entries.map(({ path, file }) =>
      ({ path: path === ini.path ? "show.ini" : path.slice(top.length), file }));
    return void await putFiles("Start from a folder", files, (puts) => [...start, ...puts]);
  }
  // Starting afresh in someone's own folder leaves their other files there.
  const files = afresh && draft.publish.to === "unit" ? entries : besideOthers(entries);
  const old = new Set(afresh ? [] : outline().scenes.map(({ name }) => name));
  const scenes = { op: "add-files", paths: files.map(({ path }) => path), before };
  if (!await putFiles(`Add ${nameOfAll(files)}`, files, (puts) => [...afresh ? start : [], ...puts, scenes]))
    return;
  const added = outline().scenes.filter(({ name }) => !old.has(name));
  const playing = new Set(added.flatMap(({ keys }) => keys.map(({ value }) => folded(value))));
  const rest = scenes.paths.filter((path) => !playing.has(folded(path)));
  choose({ part: added[0]?.name ?? null });
  if (rest.length) tell(`Kept under Files, with no scene of their own: ${some(rest)}.`);
}
