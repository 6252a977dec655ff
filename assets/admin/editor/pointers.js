// The lines that lead to a scene, and the edits that keep them true when it is renamed or removed.
import { folded, linesWhere, partNamed, setting, spelt, splitButton, targetOf, titleOf } from "./outline.js";

/** @typedef {{part: import("./outline.js").Part, line: import("./draft.js").Line}} Found */

/** @type {(name: string) => Found[]} */
export const pointersAt = (name) => (partNamed(name)?.kind !== "scene" ? [] :
  linesWhere((line, part) => folded(targetOf(line, part) ?? "") === folded(name)));

/** @type {(found: Found) => string} */
export const describe = ({ part, line: { key, value } }) => (key === "button"
  ? `the button “${splitButton(value)[0]}” in ${titleOf(part)}`
  : key === "go" ? `a tap on ${titleOf(part)}` : `“${key}” in ${titleOf(part)}`);

// One `set` for each key among these lines, with `mend` giving what is to stand for each of them.
function mending(found, mend) {
  const lines = new Set(found.map(({ line }) => line));
  const edits = new Map(found.map(({ part, line: { key, language } }) => [
    JSON.stringify([part.name, key, language]),
    setting(part, spelt(key, language), ...part.keys
      .filter((line) => line.key === key && line.language === language)
      .flatMap((line) => (lines.has(line) ? mend(line) : [line.value]))),
  ]));
  return [...edits.values()];
}

/** @type {(found: Found[]) => object[]} */
export const withoutLines = (found) => mending(found, () => []);

/** @type {(found: Found[], name: string) => object[]} */
export const pointingAt = (found, name) =>
  mending(found, ({ key, value }) => [key === "button" ? `${splitButton(value)[0]} -> ${name}` : name]);
