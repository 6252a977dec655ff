// What the check finds wrong with the draft, as a list that leads to each place.
import { element } from "../dom.js";
import { choose } from "./chosen.js";
import { draft, watch } from "./draft.js";
import { openDocument } from "./files.js";
import { languages, partNamed, titleOf } from "./outline.js";
import { block, button, hint, say, sync } from "./parts.js";
import { fileNamed } from "./uploads.js";

/** @typedef {import("./draft.js").Problem} Problem */

const MOST_LISTED = 200;

/** @type {(problem: {text: string}) => string} Without the line's number, which a form has no use for. */
export const causeOf = ({ text }) => (text.startsWith(`${draft.ini}:`) ? text.replace(/^[^ ]+ /, "") : text);

/** @type {(key?: string) => string[]} "caption[fr]" as key and language. */
export const splitKey = (key = "") => /^([^[]*)\[?([^\]]*)/.exec(key).slice(1);

/** @returns {Problem[]} Those that stop the draft from being published. */
export const errors = () => draft.problems.filter(({ warning }) => !warning);

/** @param {Problem} problem */
function visit({ text, section, key }) {
  const [name, language] = splitKey(key ?? "");
  const file = fileNamed(text.split(":")[0]);
  if (section !== undefined && partNamed(section))
    choose({ part: section, pane: "details", key: name, language: language || languages()[0] || "" });
  else if (file?.text) openDocument(file.path);
  else choose({ pane: "files" });
}

/** @type {(list: HTMLElement, problems: Problem[], leaving?: () => void) => HTMLElement} */
export function listProblems(list, problems, leaving = () => {}) {
  sync(list, problems.slice(0, MOST_LISTED), (problem) => JSON.stringify(problem), (problem) => {
    const part = problem.section !== undefined && partNamed(problem.section);
    const place = (problem.warning ? "Warning" : "Error") + (part ? ` in ${titleOf(part)}` : "");
    const words = block("words", element("small", {}, place),
      element("span", {}, part ? causeOf(problem) : problem.text));
    const node = element("li", {}, button(words, () => { leaving(); visit(problem); }));
    node.dataset.tone = problem.warning ? "warn" : "bad";
    return { node };
  });
  return list;
}

/** @returns {HTMLElement} */
export function problemsPane() {
  const summary = hint();
  const list = element("ul", { className: "problem-list", ariaLabel: "Problems" });
  watch(() => {
    const { problems } = draft;
    const more = problems.length > MOST_LISTED ? ` These are the first ${MOST_LISTED}.` : "";
    if (errors().length) say(summary, `Errors must be put right before the draft can be published.${more}`);
    else if (problems.length) say(summary, `Warnings do not stop the draft from being published.${more}`);
    else say(summary, "None so far. Publish checks every file as well.");
    listProblems(list, [...errors(), ...problems.filter(({ warning }) => warning)]);
  });
  return block("", summary, list);
}
