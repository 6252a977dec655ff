// A list of scenes or zones to choose from and to put in order, by dragging or with Alt and the arrows.
import { element } from "../dom.js";
import { likeOf, movePart } from "./actions.js";
import { choose, chosen } from "./chosen.js";
import { draft, redraw } from "./draft.js";
import { kindOf, partNamed, valueOf } from "./outline.js";
import { block, button, finder, icon, say, sync } from "./parts.js";

/** @typedef {import("./outline.js").Part} Part */

const STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
const sortable = new Promise((onload) =>
  document.head.append(element("script", { src: "sortable.js", onload })));

/** @type {(part: Part) => string} */
const about = (part) => [kindOf(part), valueOf(part, "caption", chosen.language)].filter(Boolean).join(" · ");

// The worst of the problems of each scene and zone. A zone's are its scene's too.
function tones() {
  const found = new Map();
  for (const { section, warning } of draft.problems) {
    const part = typeof section === "string" && partNamed(section);
    for (const each of part ? [part, part.owner] : [])
      if (found.get(each) !== "bad") found.set(each, warning ? "warn" : "bad");
  }
  return found;
}

/**
 * @param {string} label
 * @param {boolean} upward Whether the last comes first, as the topmost zone does.
 * @returns {{node: HTMLElement, show: (parts: Part[], current?: Part) => void}}
 */
export function partList(label, upward) {
  const list = element("ul", { className: "parts", ariaLabel: label });
  const { search, pages, cut } = finder(upward ? "Find a zone" : "Find a scene", 100, redraw);
  let shown = [];
  let dragged; // the node that followed it, for Sortable has the list until it is dropped
  let inView;

  function makeRow() {
    const [number, name, detail] = ["span", "bdi", "small"].map((tag) => element(tag, { dir: "auto" }));
    const mark = element("span", { className: "mark", role: "img" });
    const pick = button([number, block("words", name, detail), mark], () =>
      choose({ part: name.textContent }));
    const grip = element("span", { className: "grip", title: "Drag to reorder" }, icon("grip"));
    grip.onclick = pick.onclick; // a browser gives a finger to the nearest thing that can be tapped
    const update = ({ part, current, tabbable, tone = "" }) => {
      say(number, String(part.number ?? ""));
      say(name, part.name);
      say(detail, about(part));
      Object.assign(mark, { hidden: !tone, ariaLabel: tone === "bad" ? "has an error" : "has a warning" });
      mark.dataset.tone = tone;
      Object.assign(pick, { tabIndex: tabbable ? 0 : -1, ariaCurrent: current ? "true" : null });
    };
    return { node: element("li", {}, pick, grip), update };
  }

  list.onkeydown = (event) => {
    const step = STEPS[event.key];
    const from = [...list.children].indexOf(event.target.closest("li"));
    if (!step || from < 0) return;
    event.preventDefault();
    if (event.altKey) return void movePart(shown[from].name, (place) => place + (upward ? -step : step));
    const next = list.children[Math.max(0, Math.min(from + step, shown.length - 1))].firstChild;
    next.focus();
    next.click();
  };

  sortable.then(() => new /** @type {any} */ (window).Sortable(list, {
    handle: ".grip", animation: 120, forceFallback: true,
    // A finger scrolls, unless it first rests on the grip of the chosen row.
    delay: 200, delayOnTouchOnly: true, touchStartThreshold: 4, preventOnFilter: false,
    filter: ({ pointerType, touches }, row) =>
      (pointerType === "touch" || Boolean(touches)) && !row.querySelector("[aria-current]"),
    onStart({ item }) { dragged = { next: item.nextSibling }; },
    async onEnd({ item, oldIndex, newIndex }) {
      const [moved, displaced] = [shown[oldIndex], shown[newIndex]];
      const place = likeOf(partNamed(displaced.name) ?? displaced)
        .findIndex(({ name }) => name === displaced.name);
      list.insertBefore(item, dragged.next);
      dragged = undefined;
      if (moved !== displaced) await movePart(moved.name, () => place);
    },
  }));

  function show(parts, current) {
    if (dragged) return;
    const ordered = upward ? [...parts].reverse() : parts;
    const tone = tones();
    shown = cut(ordered, (part) => `${part.number ?? ""} ${part.name} ${about(part)}`,
      ordered.indexOf(current));
    const tabbable = shown.includes(current) ? current : shown[0];
    const rows = shown.map((part) =>
      ({ part, current: part === current, tabbable: part === tabbable, tone: tone.get(part) }));
    sync(list, rows, ({ part }) => part.name, makeRow);
    const row = list.children[shown.indexOf(current)];
    const place = row?.offsetHeight && `${current.name} ${ordered.indexOf(current)}`;
    // Only the list scrolls; scrollIntoView() would move the page as well.
    if (place && place !== inView)
      list.scrollTop = Math.min(row.offsetTop,
        Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight));
    inView = place;
  }
  return { node: block("part-list", search, list, pages), show };
}
