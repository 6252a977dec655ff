// The pane in which a file of text is edited: a page, a table, or show.ini itself.
import { element } from "../dom.js";
import { choose, chosen } from "./chosen.js";
import { draft, edit, link, readDocument, redraw, watch } from "./draft.js";
import { tableGrid } from "./grid.js";
import { block, button, hint, labelled, say, tool } from "./parts.js";

const PAUSE_MILLISECONDS = 900;

/**
 * @typedef {object} OpenFile
 * @property {string} path
 * @property {{text?: string, rows?: string[][], revision?: number}} content
 * @property {(what: object, unsent: boolean, typing?: () => import("./draft.js").Change) => void} hold
 *   While anything is held, `content` stays.
 * @property {(change: import("./draft.js").Change) => Promise<any>} change
 * @property {Set<object>} held
 * @property {() => Promise<void>} load
 */

/** @type {(file: OpenFile) => {node: HTMLElement, show: () => void}} */
function textArea(file) {
  const { path } = file;
  const prose = /\.(md|txt)$/i.test(path) && path !== draft.ini;
  const node = labelled(element("textarea", { dir: "auto", spellcheck: prose, wrap: prose ? "soft" : "off" }),
    `Text of ${path}`);
  let timer;
  let saving = false;
  let unsent = false;

  const write = (text) => [{ op: "write", path, text }];
  const change = () => ({
    label: `Edit ${path}`,
    edits: write(node.value),
    typed: () => node.value,
    now: async () => (await readDocument(path))?.text ?? "",
  });

  async function save() {
    clearTimeout(timer);
    if (saving || !unsent) return;
    saving = true;
    file.hold(node, true);
    let text;
    const reply = await file.change({ ...change(), edits: () => write(text = node.value) });
    saving = false;
    if (reply.errors) return file.hold(node, true, change);
    if (reply.ok) file.content = { ...file.content, text, revision: reply.result.revision };
    file.hold(node, unsent = reply.ok && text !== node.value, change);
    if (unsent) timer = setTimeout(save, PAUSE_MILLISECONDS);
  }

  node.oninput = () => {
    file.hold(node, unsent = true, change);
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MILLISECONDS);
  };
  node.onblur = save;
  function show() {
    // The forms write to show.ini too, and a stale copy of it must not be typed over them.
    node.readOnly = path === draft.ini && !unsent &&
      (link.waiting > 0 || file.content.revision < draft.revision);
    if (unsent || node.value === file.content.text) return;
    const { selectionStart } = node;
    node.value = file.content.text;
    node.setSelectionRange(selectionStart, selectionStart);
  }
  return { node, show };
}

function openFile(path) {
  const held = new Set();
  const complaint = element("p", { className: "complaint", role: "alert" });
  const body = block("document-body");
  const other = button("", () => { asText = !asText; redraw(); }, "small");
  const tip = path.endsWith(".md") ? "# Heading, **bold**, *italic*, [link](other.md), ![](picture.jpg)" : "";
  const node = block("document", block("heading", element("h3", { dir: "auto" }, path), other,
    tool("close", `Close ${path}`, () => choose({ path: undefined, pane: "files" }))),
  complaint, body, hint(tip));
  const views = {};
  let asText = false;
  let loadedFor;

  /** @type {OpenFile} */
  const file = {
    path,
    content: {},
    held,
    hold(what, unsent, typing = null) {
      held[unsent ? "add" : "delete"](what);
      link.typing[unsent ? "set" : "delete"](what, typing);
      redraw();
    },
    async change(change) {
      const reply = await edit({ ...change, revision: file.content.revision });
      say(complaint, reply.errors?.join(" ") ?? "");
      return reply;
    },
    async load() {
      const asked = loadedFor = draft.revision;
      const reply = await readDocument(path);
      if (asked !== loadedFor) return;
      if (!reply || held.size) return void (loadedFor = undefined);
      file.content = reply.result ?? reply;
      say(complaint, reply.errors?.join(" ") ?? "");
      redraw();
    },
  };

  function show() {
    if (loadedFor !== draft.revision && !held.size && !link.trouble) file.load();
    const { text, rows } = file.content;
    other.hidden = !rows;
    other.disabled = held.size > 0;
    say(other, asText ? "Edit as a table" : "Edit as text");
    if (text === undefined) return body.replaceChildren();
    const view = rows && !asText ? views.grid ??= tableGrid(file) : views.text ??= textArea(file);
    if (body.firstChild !== view.node) body.replaceChildren(view.node);
    view.show();
  }
  return { path, node, show, held };
}

/** @returns {HTMLElement} */
export function documentPane() {
  const node = block("");
  const files = new Map(); // the open one, and any with typing that is not in the draft yet
  watch(() => {
    for (const file of files.values())
      if (file.path !== chosen.path && !file.held.size) files.delete(file.path);
    if (!chosen.path) return node.replaceChildren();
    if (!files.has(chosen.path)) files.set(chosen.path, openFile(chosen.path));
    const file = files.get(chosen.path);
    if (node.firstChild !== file.node) node.replaceChildren(file.node);
    file.show();
  });
  return node;
}
