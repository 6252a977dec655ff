// The draft as the server last told it, and the queue of changes on their way there. A change is
// sent again until it is answered, and one that meets a conflict is held until the person decides.
// Whatever is not in the draft when the page goes is taken up again after the reload.
import { get, patience, pause, randomId, request, whileWatched } from "../api.js";
import { complain } from "../dom.js";

/**
 * @typedef {{key: string, language: string, value: string}} Line
 * @typedef {{kind: string, name: string, keys: Line[]}} Section
 * @typedef {{text: string, warning: boolean, section?: string | null, key?: string}} Problem
 * @typedef {{path: string, size: number, text?: boolean, folder?: boolean}} File
 * @typedef {import("../fields.js").Param} Param
 * @typedef {{name: string, summary: string, file_key?: string, params: Param[]}} Kind A type or an effect.
 * @typedef {{editor: string, id: string, revision: number}} Stamp
 * @typedef {import("../api.js").Reply} Reply
 *
 * @typedef {object} Draft The answer of GET /api/draft.
 * @property {number | null} revision
 * @property {Section[]} sections
 * @property {File[]} files
 * @property {Problem[]} problems
 * @property {string} [ini]
 * @property {boolean} [changed]
 * @property {string} [undo]
 * @property {string} [redo]
 * @property {{id: string, files: string[], file_count: number,
 *   clashes: {path: string, draft?: string, show?: string}[]}} [conflict]
 * @property {{to: "unit" | "folder", lasts: boolean, can_roll_back: boolean, busy: boolean}} [publish]
 * @property {{mode: "live" | "stills", why: string, width: number, height: number, scene?: string,
 *   language?: string, problem?: string, picture?: number[], behind: boolean, loading: boolean}} [preview]
 * @property {{name: string, title: string, summary: string}[]} [templates]
 *
 * @typedef {object} Change
 * @property {string} label What Undo will call it.
 * @property {object[] | (() => object[])} edits A function is asked when the change's turn comes.
 * @property {number} [revision] The one on the page when the person began; left out, today's.
 * @property {() => string} [typed] What the person wrote, to show in a conflict.
 * @property {() => string | Promise<string>} [now] What stands in its place.
 */

const OVERTAKEN = "Someone else changed the draft while you were making this change.";
const editor = randomId();
const watchers = [];
/** @type {Map<Change, Stamp | undefined>} Changes that are not over; one that is held has no stamp. */
const open = new Map();
let queue = Promise.resolve();

/** @type {Draft} */
export const draft = { revision: null, sections: [], files: [], problems: [] };

/** How the page stands with the server. */
export const link = {
  /** Why the draft cannot be reached, or "". */
  trouble: "",
  /** Changes that are not answered yet. */
  waiting: 0,
  /** Changes that this page has made. */
  made: 0,
  /** @type {Set<{change: Change, why: string, decide: (again: boolean) => void}>} */
  held: new Set(),
  /** @type {Map<any, (() => Change) | null>} Whatever has typing in it, and the change that it would make. */
  typing: new Map(),
};

/** @type {(watcher: () => void) => void} It is called after anything has changed. */
export const watch = (watcher) => { watchers.push(watcher); };
/** @type {() => void} */
export const redraw = () => watchers.forEach((watcher) => watcher());
/** @type {() => Stamp} What every request for a change carries. */
export const stamp = () => ({ editor, id: randomId(), revision: draft.revision });
/** @type {() => Promise<void>} Resolves once all changes so far are answered. */
export const settled = () => queue;

/** Asks for the draft. An answer that a change has overtaken is dropped. */
export async function refresh() {
  const before = link.made;
  const after = draft.revision === null ? "" : `?after=${draft.revision}`;
  const { response, reply } = await reach(`api/draft${after}`, { signal: patience(30000) });
  if (before !== link.made) return;
  link.trouble = response?.ok ? "" : reply?.errors?.join(" ") ?? "No connection.";
  if (response?.ok) Object.assign(draft, reply);
  redraw();
}

async function reach(path, options) {
  try {
    const response = await request(path, options);
    return response.status === 401 ? {} : { response, reply: await response.json() };
  } catch {
    return {};
  }
}

async function deliver(verb, message) {
  for (const body = JSON.stringify(message); ; await pause(1000)) {
    const { reply } = await reach(`api/draft/${verb}`, { method: "POST", body, signal: patience(30000) });
    if (reply) return reply;
    link.trouble = "No connection.";
    redraw();
  }
}

/**
 * Sends a verb when its turn comes, and gives the reply.
 * @type {(verb: string, more?: () => object, revision?: number) => Promise<Reply>}
 */
export function send(verb, more = () => ({}), revision = draft.revision) {
  link.waiting++;
  redraw();
  const sent = queue.then(async () => {
    try {
      const reply = await deliver(verb, { ...stamp(), revision, ...more() });
      link.trouble = "";
      if (reply.ok) {
        link.made++;
        Object.assign(draft, reply.result);
      } else await refresh();
      return reply;
    } finally {
      link.waiting--;
      redraw();
    }
  });
  queue = sent.catch(() => {});
  return sent;
}

const editsOf = ({ edits }) => (typeof edits === "function" ? edits() : edits);

function submit(change, stamped) {
  open.set(change, stamped);
  return send("edit", () => ({ ...stamped, label: change.label, edits: editsOf(change) }))
    .finally(() => open.delete(change));
}

// Until it is applied or given up.
async function hold(change, why) {
  const held = { change, why, decide: null };
  open.set(change, undefined);
  link.held.add(held);
  const decision = new Promise((decide) => { held.decide = decide; });
  redraw();
  const again = await decision;
  open.delete(change);
  link.held.delete(held);
  redraw();
  if (!again) return { ok: false };
  const reply = await submit(change, stamp());
  return reply.ok ? reply : hold(change, reply.conflict ? OVERTAKEN : reply.errors.join(" "));
}

/**
 * Makes one step of undo. The reply has no errors if the person gave the change up.
 * @type {(change: Change, stamped?: Stamp) => Promise<Reply>}
 */
export async function edit(change, stamped = { ...stamp(), revision: change.revision ?? draft.revision }) {
  const reply = await submit(change, stamped);
  return reply.conflict ? hold(change, OVERTAKEN) : reply;
}

/** @type {(change: Change) => Promise<boolean>} Says why if it is refused. */
export async function attempt(change) {
  const reply = await edit(change);
  if (reply.errors) complain(reply);
  return reply.ok;
}

/** @type {(what: string, path: string) => string} The address of one of the draft's files. */
export const addressOf = (what, path) => `api/draft/${what}?path=${encodeURIComponent(path)}`;

/** @type {(path: string) => Promise<any>} Its text and rows; or `errors`; or nothing. */
export const readDocument = async (path) => (await reach(addressOf("document", path))).reply;

/** @type {{show?: Param[], scene?: Param[], zone?: Param[], types?: Kind[], effects?: Kind[]}} */
export const tables = {};

// A phone may drop a hidden page with no further word.
function remember() {
  const typing = [...link.typing.values()].filter(Boolean).map((change) => [change()]);
  sessionStorage.setItem("unsaved", JSON.stringify([...open, ...typing].map(([change, stamped]) =>
    ({ label: change.label, edits: editsOf(change), text: change.typed?.(), stamped }))));
}

/** Takes up what a reload cut short. With its old stamp, a change that had arrived is not made twice. */
export function resume() {
  for (const { label, edits, text, stamped } of JSON.parse(sessionStorage.getItem("unsaved")) ?? []) {
    const change = { label, edits, typed: text === undefined ? undefined : () => text };
    if (stamped) edit(change, stamped).then((reply) => reply.errors && complain(reply));
    else hold(change, "The page was reloaded first.");
  }
  sessionStorage.removeItem("unsaved");
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", () =>
    (document.hidden ? remember() : sessionStorage.removeItem("unsaved")));
}

/** @param {HTMLElement} root The draft is followed, and its preview kept alive, while it shows. */
export function followDraft(root) {
  whileWatched(async () => {
    if (!tables.types) Object.assign(tables, await get("api/keys"));
    if (tables.types) await refresh();
    await pause(draft.preview?.behind || draft.preview?.loading ? 250 : 1000);
  }, root);
  addEventListener("beforeunload", (event) => {
    if (link.waiting || link.held.size || link.typing.size) event.preventDefault();
  });
}
