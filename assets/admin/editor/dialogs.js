// Modal dialogs that ask for a name or a choice, and the toolbar's menu.
import { element } from "../dom.js";
import { block, button, hint, labelled, tool } from "./parts.js";

/**
 * Resolves to what `build` gives to `done`, or to undefined if the person backs out.
 * @type {(title: string, build: (done: (value?: any) => void) => any[], className?: string) => Promise<any>}
 */
export function dialog(title, build, className = "") {
  return new Promise((resolve) => {
    const node = element("dialog", { className: `editor-dialog ${className}`, ariaLabel: title });
    const done = (value) => { resolve(value); node.close(); };
    const close = tool("close", "Close", () => done());
    node.append(element("h3", {}, title), ...build(done).filter(Boolean), close);
    node.onclose = () => { resolve(undefined); node.remove(); };
    // Inside the desk, it goes out of sight with everything else at a logout.
    document.querySelector(".editor").append(node);
    addEventListener("session", () => done(), { once: true });
    node.showModal();
  });
}

/** @type {(done: () => void, ...buttons: any[]) => HTMLElement} A dialog's last row. */
export const answers = (done, ...buttons) => block("answers", ...buttons, button("Cancel", () => done()));

/** @type {(options: {title: string, text: string, picture?: string, pick: () => void}[]) => HTMLElement} */
export const cards = (options) => block("cards", ...options.map(({ title, text, picture, pick }) =>
  button([picture && element("img", { src: picture, alt: "", loading: "lazy" }),
    element("strong", {}, title), element("span", {}, text)].filter(Boolean), pick)));

/**
 * Asks for a line of text, and stays open until `accept` has no complaint.
 * @type {(ask: {title: string, label: string, yes: string, value?: string, help?: string,
 *   accept: (text: string) => string | undefined}) => Promise<string | undefined>}
 */
export const prompt = ({ title, label, yes, value = "", help = "", accept }) => dialog(title, (done) => {
  const input = element("input", { type: "text", value, required: true, dir: "auto", autocomplete: "off" });
  const complaint = element("p", { className: "complaint", role: "alert" });
  const submit = element("button", { className: "primary" }, yes);
  const form = element("form", {}, element("label", {}, label, input), hint(help), complaint,
    answers(done, submit));
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    complaint.textContent = accept(text) ?? "";
    if (!complaint.textContent) done(text);
  };
  input.select();
  return [form];
});

/** @type {(label: string, list: () => [string, () => any][]) => HTMLElement} */
export function menu(label, list) {
  const items = block("items");
  const summary = labelled(element("summary", {}, "More"), label);
  const node = element("details", { className: "menu" }, summary, items);
  const shut = () => { node.open = false; summary.focus(); };
  summary.onclick = () =>
    items.replaceChildren(...list().map(([text, act]) => button(text, () => { shut(); act(); })));
  node.onkeydown = (event) => { if (event.key === "Escape") shut(); };
  for (const type of ["pointerdown", "focusin"])
    addEventListener(type, (event) => { node.open &&= node.contains(event.target); });
  return node;
}
