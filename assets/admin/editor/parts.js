// Small pieces of page that the editor's panes share.
import { complain, element } from "../dom.js";

const ICONS = {
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  file: "M6 3h8l4 4v14H6zM14 3v4h4",
  folder: "M3 6h6l2 2h10v11H3z",
  grip: "M9 6h.01M15 6h.01M9 12h.01M15 12h.01M9 18h.01M15 18h.01",
  left: "M15 6l-6 6 6 6",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  picture: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 4M16 9h.01",
  redo: "M15 14l5-5-5-5M20 9H10a5.5 5.5 0 000 11h3",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  rename: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  right: "M9 6l6 6-6 6",
  undo: "M9 14L4 9l5-5M4 9h10a5.5 5.5 0 010 11h-3",
  up: "M12 19V5M6 11l6-6 6 6",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};

/** @type {(name: keyof ICONS) => SVGElement} */
export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** @type {(className: string, ...children: any[]) => HTMLElement} */
export const block = (className, ...children) => element("div", { className }, ...children);
/** @type {(...children: any[]) => HTMLElement} */
export const hint = (...children) => element("p", { className: "hint" }, ...children);

/** @type {(content: any, onclick: (event: any) => any, className?: string) => HTMLButtonElement} */
export const button = (content, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, ...[content].flat());

/** @type {(name: keyof ICONS, label: string, onclick: () => any) => HTMLButtonElement} An icon alone. */
export const tool = (name, label, onclick) => labelled(button(icon(name), onclick, "tool"), label);

/** @type {<T extends HTMLElement>(node: T, label: string) => T} */
export const labelled = (node, label) => Object.assign(node, { title: label, ariaLabel: label });

/** @type {(node: Element, can: boolean) => void} Unlike `disabled`, it keeps the keyboard's focus. */
export const allow = (node, can) => node.setAttribute("aria-disabled", String(!can));

/** @type {(node: Node, text: string) => void} Leaves a selection, and a screen reader, in peace. */
export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {(text: string) => void} In passing, at the foot of the page. */
export const tell = (text) => complain({ ok: false, errors: [text] });

/** @type {(word: string) => string} */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @type {(names: string[], count?: number) => string} The first few of them. */
export const some = (names, count = names.length) =>
  names.slice(0, 6).join(", ") + (count > 6 ? `, and ${count - 6} more` : "");

/**
 * Makes a container's children match a list. A child whose key stays is kept, and with it the focus
 * and any typing; `make` gives its node and a function that brings it up to date.
 * @type {<T>(container: any, items: T[], keyOf: (item: T, index: number) => any,
 *   make: (item: T) => {node: HTMLElement, update?: (item: T) => void}) => void}
 */
export function sync(container, items, keyOf, make) {
  const old = container.synced ?? new Map();
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const rows = new Map(items.map((item, index) => {
    const key = keyOf(item, index);
    return [key, Object.assign(old.get(key) ?? make(item), { item })];
  }));
  container.synced = rows;
  for (const [key, row] of old) if (!rows.has(key)) row.node.remove();
  let next = container.firstChild;
  for (const row of rows.values()) {
    if (row.node === next) next = next.nextSibling;
    else container.insertBefore(row.node, next);
    row.update?.(row.item);
  }
  if (focused !== document.activeElement && container.contains(focused)) focused.focus();
}

/**
 * A search box, and pages, which keep a list of any length quick.
 * @param {string} label
 * @param {number} size Of a page.
 * @param {() => void} onChange
 */
export function finder(label, size, onChange) {
  let page = 0;
  let shownFor;
  const turn = (step) => () => { page += step; onChange(); };
  const search = labelled(element("input", { type: "search", placeholder: label }), label);
  search.oninput = () => { page = 0; onChange(); };
  const range = element("span", { role: "status" });
  const [back, on] = [tool("left", "Previous page", turn(-1)), tool("right", "Next page", turn(1))];
  const pages = block("pages", back, range, on);
  return {
    search,
    pages,
    /**
     * The items to show. The page turns to the one at `current`, when that is new.
     * @type {<T>(items: T[], textOf: (item: T) => string, current?: number) => T[]}
     */
    cut(items, textOf, current = -1) {
      const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
      const matches = (text) => words.every((word) => text.includes(word));
      const found = words.length ? items.filter((item) => matches(textOf(item).toLowerCase())) : items;
      const place = current === shownFor ? -1 : found.indexOf(items[current]);
      shownFor = current;
      const last = Math.max(Math.ceil(found.length / size) - 1, 0);
      page = Math.max(0, Math.min(place < 0 ? page : Math.floor(place / size), last));
      const shown = found.slice(page * size, (page + 1) * size);
      const [from, to, all] = [page * size + 1, page * size + shown.length, found.length]
        .map((number) => number.toLocaleString("en"));
      say(range, found.length ? `${from}–${to} of ${all}` : "Nothing matches");
      allow(back, page > 0);
      allow(on, page < last);
      search.hidden = items.length < 20 && !search.value;
      pages.hidden = !last && (found.length > 0 || !words.length);
      return shown;
    },
  };
}
