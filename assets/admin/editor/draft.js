// The draft as the server last told it, and the queue of changes on their way there. A change is
// sent again until it is answered, and one that meets a conflict is held until the person decides.
import { get, patience, pause, randomId, request, whileWatched } from "../api.js";
import { complain } from "../dom.js";

/** @typedef {{key: string, language: string, value: string}} Line */
/** @typedef {{kind: string, name: string, keys: Line[]}} Section */
/**
 * @typedef {object} Change
 * @property {string} label What Undo will call it.
 * @property {object[] | (() => object[])} edits A function is asked when the change's turn comes.
 * @property {number} [revision] The one on the page when the person began; left out, today's.
 * @property {() => string} [typed] What the person wrote, to show in a conflict.
 * @property {() => string | Promise<string>} [now] What stands in its place.
 */

const editor = randomId();
const watchers = [];
let queue = Promise.resolve();

/** @type {any} The answer of GET /api/draft. */
export const draft = { revision: null, sections: [], files: [], problems: [] };

export const link = {
  /** Why the draft cannot be reached, or "". */
  trouble: "",
  /** Changes that are not answered yet. */
  waiting: 0,
  /** Changes that this page has made. */
  made: 0,
  /** @type {Set<{change: Change, errors: string[], decide: (again: boolean) => void}>} */
  held: new Set(),
  /** @type {Set<object>} Whatever has typing in it that is not sent yet. */
  typing: new Set(),
};

/** @type {(watcher: () => void) => void} It is called after anything has changed. */
export const watch = (watcher) => { watchers.push(watcher); };
export const redraw = () => watchers.forEach((watcher) => watcher());
/** @type {() => object} What every request for a change carries. */
export const stamp = () => ({ editor, id: randomId(), revision: draft.revision });
/** @type {() => Promise<void>} Resolves once all changes so far are answered. */
export const settled = () => queue;

// A show with no scenes is how one begins, and the page has its own words for that.
function adopt(news) {
  Object.assign(draft, news);
  draft.problems = draft.problems.filter(({ text }) => !/^[^ ]+ no scenes;/.test(text));
}

/** Asks for the draft. An answer that a change has overtaken is dropped. */
export async function refresh() {
  const before = link.made;
  const after = draft.revision === null ? "" : `?after=${draft.revision}`;
  const { response, reply } = await reach(`api/draft${after}`, { signal: patience(30000) });
  if (before !== link.made) return;
  link.trouble = response?.ok ? "" : reply?.errors?.join(" ") ?? "No connection.";
  if (response?.ok) adopt(reply);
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
 * @type {(verb: string, more?: () => object, revision?: number) => Promise<any>}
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
        adopt(reply.result);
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

/**
 * Makes one step of undo. The reply has no errors if the person gave the change up.
 * @type {(change: Change) => Promise<{ok: boolean, errors?: string[], result?: any}>}
 */
export async function edit(change) {
  const { label, edits } = change;
  const more = () => ({ label, edits: typeof edits === "function" ? edits() : edits });
  let reply = await send("edit", more, change.revision);
  if (!reply.conflict) return reply;
  while (!reply.ok) {
    const held = { change, errors: reply.conflict ? [] : reply.errors, decide: null };
    const again = await new Promise((decide) => {
      link.held.add(Object.assign(held, { decide }));
      redraw();
    });
    link.held.delete(held);
    redraw();
    if (!again) return { ok: false };
    reply = await send("edit", more);
  }
  return reply;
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

/** @type {any} The parameter tables. */
export const tables = {};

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
