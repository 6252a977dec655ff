// Everything from the unit enters the page through element() or textContent, and so stays text.

/** @type {(id: string) => any} Its kind is for the page to say. */
export const byId = (id) => document.getElementById(id);

/** @type {(tag: string, properties?: object, ...children: (Node | string)[]) => any} */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @type {(text: string, tone: string) => HTMLElement} For a list of class "messages". */
export function message(text, tone) {
  const item = element("li", {}, text);
  item.dataset.tone = tone;
  return item;
}

/**
 * Rebuilds a list only when `key` has changed, so that focus and selected text survive.
 * @type {(container: any, key: unknown, build: () => (Node | string)[]) => void}
 */
export function fill(container, key, build) {
  const text = JSON.stringify(key);
  if (container.builtFor === text) return;
  container.builtFor = text;
  container.replaceChildren(...build());
}

/** @type {(path: string) => Promise<unknown>} Settles once the stylesheet applies. */
export function useStyles(path) {
  return new Promise((done) => document.head.append(
    element("link", { rel: "stylesheet", href: path, onload: done, onerror: done })));
}

// A file that is dropped beside its place must not take the page's.
for (const type of ["dragover", "drop"])
  addEventListener(type, (/** @type {DragEvent} */ event) =>
    event.dataTransfer.types.includes("Files") && event.preventDefault());

const toast = element("p", { id: "toast", role: "alert", hidden: true });
document.body.append(toast);
addEventListener("session", () => { toast.hidden = true; });
let toastTimer;

/** @type {(reply: {ok: boolean, errors?: string[]}) => void} Shows why it failed, if it did. */
export function complain(reply) {
  toast.hidden = reply.ok;
  toast.textContent = reply.errors?.join(" ") ?? "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { toast.hidden = true; }, 8000);
}

/** @type {(question: string, yesLabel: string) => Promise<boolean>} */
export function ask(question, yesLabel) {
  const no = element("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel");
  const yes = element("button", { className: "primary", onclick: () => dialog.close("yes") }, yesLabel);
  const dialog = element("dialog", { className: "question", ariaLabel: question },
    element("p", {}, question), element("div", { className: "bar" }, no, yes));
  const withdraw = () => dialog.close();
  addEventListener("session", withdraw);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((answer) => dialog.addEventListener("close", () => {
    removeEventListener("session", withdraw);
    dialog.remove();
    answer(dialog.returnValue === "yes");
  }));
}
