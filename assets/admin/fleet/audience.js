// Whom the page sends to and asks: "all", "group/NAME" or "unit/NAME". The window gets the event
// "audience" when that changes, which only the person at the page can make it do.
import { element, fill } from "../dom.js";
import { fleet, onNews } from "./state.js";
import { byName, isolate, some } from "./words.js";

/** @type {() => string} */
export const chosen = () => sessionStorage.getItem("audience") ?? "all";

/** @type {(audience: string) => void} */
export function choose(audience) {
  sessionStorage.setItem("audience", audience);
  dispatchEvent(new Event("audience"));
}

/** @type {() => Map<string, number>} How many screens each has, in the order of their names. */
export function groups() {
  const counts = new Map();
  for (const unit of fleet.units.values())
    for (const name of new Set(unit.groups)) if (name) counts.set(name, (counts.get(name) ?? 0) + 1);
  return new Map([...counts].sort(([first], [second]) => byName(first, second)));
}

function options(counts, names) {
  const part = (label, children) => (children.length ? [element("optgroup", { label }, ...children)] : []);
  const [, kind, name] = /^(\w+)\/?(.*)$/s.exec(chosen());
  const isListed = kind === "all" || (kind === "unit" ? fleet.units : counts).has(name);
  return [new Option(`All screens (${names.length})`, "all"),
    ...isListed ? [] : [new Option(`${isolate(name)} (not on the list)`, chosen())],
    ...part("Groups", [...counts].map(([group, count]) => new Option(`${isolate(group)} (${some(count)})`, `group/${group}`))),
    ...part("Screens", names.sort(byName).map((each) => new Option(isolate(each), `unit/${each}`)))];
}

/** @type {(picker: HTMLSelectElement) => void} Keeps it showing, and setting, the audience. */
export function offerAudiences(picker) {
  function show() {
    const counts = groups();
    const names = [...fleet.units.keys()].sort();
    fill(picker, [[...counts], names], () => options(counts, names));
    if (picker.value !== chosen()) picker.value = chosen();
  }
  picker.addEventListener("change", () => choose(picker.value));
  addEventListener("audience", show);
  onNews(show);
  show();
}
