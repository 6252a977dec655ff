// One row of the form: a key's field, with what it falls back to and what is wrong with it.
import { element } from "../dom.js";
import { makeField } from "../fields.js";
import { retyping } from "./actions.js";
import { attempt, draft, edit, link, redraw } from "./draft.js";
import { inputFor } from "./inputs.js";
import {
  languageName, languages, outline, partNamed, plain, setting, spelt, titleOf, valueOf, valuesOf, wordsOf,
} from "./outline.js";
import { block, hint, say, tool } from "./parts.js";
import { causeOf, splitKey } from "./problems.js";

/** @typedef {import("./outline.js").Part} Part */
/** @typedef {import("./draft.js").Problem} Problem */

// These are the same in every language, unless show.ini already says otherwise.
const UNTRANSLATED = ["type", "at", "on"];

/**
 * The language of the line to write; "" for none.
 * @type {(part: Part, param: import("../fields.js").Param, language: string) => string}
 */
export function lineLanguage(part, param, language) {
  const shared = param.universal || UNTRANSLATED.includes(param.name);
  const translates = language !== languages()[0] && !shared;
  return translates || valuesOf(part, param.name, language).length ? language : "";
}

/** @type {(problem: Problem, key: string, language: string) => boolean} */
export const isAbout = (problem, key, language) =>
  plain(splitKey(problem.key ?? "").join()) === plain([key, language].join());

/** @type {(part: Part) => Problem[]} */
export const problemsOf = (part) => draft.problems.filter(({ section }) => section === part.name);

const textOf = (param, values) => (param.repeats ? values.join("\n") : values.at(-1) ?? "");

// What holds where the key is left out, and where that comes from.
function fallback(part, param, language, line) {
  const first = textOf(param, line ? valuesOf(part, param.name) : []);
  if (first) return [first, `Same as in ${languageName(languages()[0])}.`];
  const inherits = part.kind !== "show" && (param.inherited || param.name === "duration");
  const shared = inherits && valueOf(outline().show, param.name, language);
  return shared ? [shared, "As the whole show has it."] : [param.initial ?? "", ""];
}

function editsFor(part, param, key, text) {
  if (param.name === "type") return retyping(part, key, text);
  const lines = text.split("\n").map((line) => line.trim()).filter(Boolean);
  const values = (param.repeats ? lines : [lines.join(" ")]).filter(Boolean);
  const dropped = key === "effects" ? wordsOf(valueOf(part, key)).map(plain)
    .filter((name) => !wordsOf(text).includes(name)) : [];
  const idle = part.keys.filter((line) => dropped.some((name) => line.key.startsWith(`${name}.`)));
  return [setting(part, key, ...values),
    ...idle.map((line) => setting(part, spelt(line.key, line.language)))];
}

/**
 * @type {(first: Part, param: import("../fields.js").Param, language: string) =>
 *   {node: HTMLElement, update: () => void}}
 */
export function keyRow(first, param, language) {
  const part = () => partNamed(first.name) ?? first;
  const line = () => lineLanguage(part(), param, language);
  const own = () => textOf(param, valuesOf(part(), param.name, line()));
  const help = param.help.replaceAll("`", "") + (param.repeats && !inputFor(param) ? " One to a line." : "");
  // To edit the first language's file would change that language too.
  const translation = (path) =>
    (param.words && line() !== languages()[0] && path === valueOf(part(), param.name) ? line() : "");
  const shown = { ...param, help, translation };
  let began;

  function changeTo(text) {
    const key = spelt(param.name, line());
    return {
      label: `${param.label} of ${titleOf(first)}${line() ? ` in ${languageName(line())}` : ""}`,
      edits: () => editsFor(part(), param, key, text), revision: began, typed: () => text, now: own,
    };
  }

  async function commit(text) {
    const reply = await edit(changeTo(text));
    setTimeout(redraw);
    return reply.errors ? reply : undefined;
  }

  const field = makeField(shown, commit, inputFor(param));
  const { node } = field;
  const reset = node.querySelector(".reset");
  const note = hint();
  note.classList.add("note");
  node.querySelector(".inputs").after(note);
  node.dataset.key = param.name;
  node.addEventListener("editbegin", () => { began = draft.revision; });
  new MutationObserver(() => {
    const typing = ["begun", "refused"].includes(node.dataset.state);
    if (typing === link.typing.has(node)) return;
    if (typing) link.typing.set(node, () => changeTo(field.text));
    else link.typing.delete(node);
    redraw();
  }).observe(node, { attributeFilter: ["data-state"] });

  function update() {
    const [initial, source] = fallback(part(), param, language, line());
    const problems = problemsOf(part()).filter((problem) => isAbout(problem, param.name, line()));
    shown.initial = initial;
    field.show(own());
    say(note, own() ? "" : source);
    node.classList.toggle("warned", problems.length > 0 && problems.every(({ warning }) => warning));
    say(reset, initial ? "Reset" : "Clear");
    reset.ariaLabel = `${reset.textContent} ${param.label}`;
    const missing = param.required && param.type === "file" && !own() && !initial;
    if (!field.editing) field.complain(missing ? "This is needed." : problems.map(causeOf).join(" "));
  }
  return { node, update };
}

/**
 * A line that no field is for.
 * @type {(part: Part, line: import("./draft.js").Line) => {node: HTMLElement}}
 */
export function strayRow(part, { key, language, value }) {
  const name = spelt(key, language);
  const remove = () =>
    attempt({ label: `Remove ${name} from ${titleOf(part)}`, edits: [setting(part, name)] });
  const node = block("stray", element("code", {}, `${name} = ${value}`),
    tool("remove", `Remove ${name}`, remove));
  node.dataset.key = key;
  return { node };
}
