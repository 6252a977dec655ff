// The list of screens, the worst first, with its summary and filters. Only as many are built as
// have been scrolled to.
import { byId, element, fill } from "../dom.js";
import { groups } from "./audience.js";
import { fleet, onNews } from "./state.js";
import { makeTile } from "./tile.js";
import { HEALTHS, byName, isolate, some } from "./words.js";

const AT_A_TIME = 48;
const RANKS = Object.keys(HEALTHS);
const list = byId("screens");
const tiles = new Map();
let limit = AT_A_TIME;
let only = "";
let sorted = [];
let sortedFor;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const folded = new WeakMap();

function wordsOf(unit) {
  if (!folded.has(unit))
    folded.set(unit, fold([unit.name, unit.title, unit.scene, HEALTHS[unit.health].label,
      ...unit.groups ?? [], ...unit.problems ?? []].join("\n")));
  return folded.get(unit);
}

const chips = RANKS.map((health) => {
  const chip = element("button", {
    onclick() {
      only = only === health ? "" : health;
      filter();
    },
  }, element("b"), ` ${HEALTHS[health].label.replace("Has", "With").toLowerCase()}`);
  Object.assign(chip.dataset, { health, tone: HEALTHS[health].tone });
  return chip;
});

function showSummary(units) {
  for (const chip of chips) {
    const count = units.filter(({ health }) => health === chip.dataset.health).length;
    fill(chip.firstChild, count, () => [count.toLocaleString("en-GB")]);
    chip.ariaPressed = only === chip.dataset.health;
    chip.hidden = !count && only !== chip.dataset.health;
  }
}

function showGroups() {
  const picker = byId("group");
  const { value } = picker;
  const names = [...new Set([...groups().keys(), ...value ? [value] : []])];
  fill(picker, names, () => [new Option("All groups", ""), ...names.map((name) => new Option(isolate(name), name))]);
  picker.value = value;
  picker.hidden = !names.length;
}

function showTiles(units) {
  const wanted = new Set(units.map(({ name }) => name));
  for (const [name, tile] of tiles) {
    if (wanted.has(name)) continue;
    tile.remove();
    tiles.delete(name);
  }
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  let place = list.firstChild;
  for (const unit of units) {
    if (!tiles.has(unit.name)) tiles.set(unit.name, makeTile(unit.name));
    const { node, show } = tiles.get(unit.name);
    show(unit);
    if (node === place) place = place.nextSibling;
    else list.insertBefore(node, place);
  }
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function show() {
  if (sortedFor !== fleet.revision) {
    sortedFor = fleet.revision;
    sorted = [...fleet.units.values()].sort((first, second) =>
      RANKS.indexOf(first.health) - RANKS.indexOf(second.health) || byName(first.name, second.name));
    showGroups();
  }
  const group = byId("group").value;
  const words = fold(byId("search").value).split(/\s+/);
  const found = sorted.filter((unit) =>
    (!group || unit.groups?.includes(group)) && words.every((word) => wordsOf(unit).includes(word)));
  showSummary(found);
  const shown = found.filter(({ health }) => !only || health === only);
  showTiles(shown.slice(0, limit));
  byId("more").hidden = shown.length <= limit;
  byId("more").textContent = `Show more of the ${some(shown.length)}`;
  const nothing = sorted.length ? "No screen fits." : fleet.link !== "linked" ? ""
    : "No screen has reported to this broker. Each needs the same mqtt and mqtt-prefix in its unit.ini.";
  fill(byId("nothing"), [shown.length === 0, nothing], () => (shown.length ? [] : [nothing]));
}

function filter() {
  limit = AT_A_TIME;
  show();
}

function showMore() {
  limit += AT_A_TIME;
  show();
}

byId("summary").append(...chips);
byId("search").addEventListener("input", filter);
byId("group").addEventListener("change", filter);
byId("more").addEventListener("click", () => {
  showMore();
  list.children[limit - AT_A_TIME]?.querySelector("button").focus();
});
new IntersectionObserver((changes) => changes.pop().isIntersecting && showMore(), { rootMargin: "400px" })
  .observe(byId("more"));
showSummary([]);
onNews(show);
