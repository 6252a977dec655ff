// Questions about the draft's show.ini, answered from its outline and the parameter tables.
import { draft, tables } from "./draft.js";

/** @typedef {import("./draft.js").Section} Section */
/** @typedef {import("./draft.js").Line} Line */
/** @typedef {import("./draft.js").Kind} Kind */
/** @typedef {import("../fields.js").Param} Param */
/** @typedef {Section & {owner?: Part, zones: Part[], number?: number}} Part */

/** @type {(word: string) => string} A key, a choice or a language, as the player compares them. */
export const plain = (word) => word.toLowerCase().replace(/[_ ]/g, "-");
/** @type {(name: string) => string} The same for a name. */
export const folded = (name) => name.replace(/\s/g, " ").toLowerCase().normalize();
/** @type {(list: string) => string[]} */
export const wordsOf = (list) => (list ?? "").split(/[,;+\s]+/).filter(Boolean);

let known;

/** @returns {{sections: Section[], show: Part, scenes: Part[], named: Map<string, Part>}} */
export function outline() {
  if (known?.sections === draft.sections) return known;
  const show = { kind: "show", name: null, keys: [], zones: [] };
  known = { sections: draft.sections, show, scenes: [], named: new Map() };
  let owner = show;
  for (const section of draft.sections) {
    /** @type {Part} */
    const part = { ...section, zones: [] };
    if (part.kind === "show") show.keys.push(...part.keys);
    else {
      known.named.set(folded(part.name), part);
      if (part.kind === "zone") owner.zones.push(Object.assign(part, { owner }));
      else (owner = part).number = known.scenes.push(part);
    }
  }
  return known;
}

/** @type {(name: string | null) => Part | undefined} Null names the show. */
export const partNamed = (name) => (name === null ? outline().show : outline().named.get(folded(name)));

/** @type {(part: Part, key: string, language?: string) => string[]} Of that very language. */
export const valuesOf = (part, key, language = "") => part.keys
  .filter((line) => line.key === key && plain(line.language) === plain(language))
  .map((line) => line.value);

/** @type {(part: Part, key: string, language?: string) => string | undefined} */
export const valueOf = (part, key, language = "") =>
  valuesOf(part, key, language).at(-1) ?? valuesOf(part, key).at(-1);

/** @type {(key: string, language: string) => string} */
export const spelt = (key, language) => (language ? `${key}[${language}]` : key);

/** @type {(part: Part, key: string, language: string) => string} The line that has the say. */
export const deciding = (part, key, language) =>
  spelt(key, valuesOf(part, key, language).length ? language : "");

/** @type {(part: Part, key: string, ...values: string[]) => object} */
export const setting = (part, key, ...values) => ({ op: "set", section: part.name, key, values });

/** @returns {string[]} */
export const languages = () =>
  wordsOf(valueOf(outline().show, "languages") ?? valueOf(outline().show, "language"));

/** @type {(part: Part, language?: string) => Kind | undefined} Its entry in the table of types, if any. */
export const typeOf = (part, language) =>
  tables.types.find(({ name }) => name === plain(valueOf(part, "type", language) ?? ""));

/** @type {(part: Part, language?: string) => Kind[]} Entries of the table of effects. */
export const effectsOf = (part, language) => wordsOf(valueOf(part, "effects", language))
  .flatMap((word) => tables.effects.filter(({ name }) => name === plain(word)));

/** @type {(effect: Kind) => Param[]} Its parameters, named as they are written. */
export const effectParams = (effect) =>
  effect.params.map((param) => ({ ...param, name: `${effect.name}.${param.name}` }));

/** @type {(part: Part) => boolean} */
export const isPin = (part) => numbersOf(valueOf(part, "on"))?.length === 2;

/** @type {(part: Part) => string} What it is, in a word or two. */
export function kindOf(part) {
  const type = valueOf(part, "type");
  if (type || part.kind === "scene") return type ?? "zones only";
  return isPin(part) ? "pin" : valueOf(part, "background") ? "tile" : "hot spot";
}

/** @type {(text?: string) => number[] | undefined} The two or four fractions of a place. */
export function numbersOf(text = "") {
  return [/-?\d*\.?\d+\s*%?/g, /-?\d*[.,]?\d+\s*%?/g]
    .map((number) => (text.match(number) ?? [])
      .map((word) => parseFloat(word.replace(",", ".")) / (word.endsWith("%") ? 100 : 1)))
    .find((numbers) => [2, 4].includes(numbers.length) && numbers.every((n) => n >= 0 && n <= 1));
}

/** @type {(fraction: number) => number} */
export const percent = (fraction) => Math.round(fraction * 10000) / 100;
/** @type {(numbers: number[]) => string} */
export const placeText = (numbers) => numbers.map((number) => `${percent(number)}%`).join(", ");

/** @type {(text: string) => string[]} A button's label and target. */
export function splitButton(text) {
  const [, label, target] = /^(.*)->(.*)$/.exec(text) ?? /^(.*)→(.*)$/.exec(text) ?? ["", text, ""];
  return [label.trim(), target.trim()];
}

/** @type {(wish: string) => string} A name that no scene or zone has. */
export function freeName(wish) {
  const stem = wish.replace(/ \d+$/, "");
  let name = wish;
  for (let number = 2; partNamed(name); number++) name = `${stem} ${number}`;
  return name;
}

/** @type {(test: (line: Line, part: Part) => boolean) => {part: Part, line: Line}[]} */
export const linesWhere = (test) => [outline().show, ...outline().named.values()]
  .flatMap((part) => part.keys.filter((line) => test(line, part)).map((line) => ({ part, line })));

/** @type {(part: Part, key: string) => Param | undefined} */
export const paramOf = (part, key) =>
  [...tables[part.kind], ...typeOf(part)?.params ?? []].find(({ name }) => name === key);

/** @type {(line: Line, part: Part) => string | undefined} Where this line leads, if anywhere. */
export function targetOf({ key, value }, part) {
  if (key === "button") return splitButton(value)[1];
  if (key === "attract") return /^(demo|playlist|none)$/i.test(value) ? undefined : value;
  return paramOf(part, key)?.target ? value : undefined;
}

/** @type {(part: Part) => string} */
export const titleOf = (part) => (part.name === null ? "the show" : `“${part.name}”`);

/** @type {(code: string, inLanguage?: string) => string} */
export function languageName(code, inLanguage = "en") {
  try {
    const tag = (text) => text.replaceAll("_", "-");
    const name = new Intl.DisplayNames([tag(inLanguage)], { type: "language" }).of(tag(code));
    return name[0].toUpperCase() + name.slice(1);
  } catch {
    return code;
  }
}
