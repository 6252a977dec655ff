// Everything from the unit enters the page through element() or textContent, and so stays text.

/** @type {(id: string) => any} Its kind is for index.html to say. */
export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function message(text, tone) {
  const item = element("li", {}, text);
  item.dataset.tone = tone;
  return item;
}

// Rebuilds a list only when `key` has changed, so that focus and selected text survive.
export function fill(container, key, build) {
  const text = JSON.stringify(key);
  if (container.builtFor === text) return;
  container.builtFor = text;
  container.replaceChildren(...build());
}

let toastTimer;

// Shows why a command failed, if it did.
export function complain(reply) {
  const toast = byId("toast");
  toast.hidden = reply.ok;
  toast.textContent = reply.errors?.join(" ") ?? "";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { toast.hidden = true; }, 8000);
}
