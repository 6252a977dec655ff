// The show's languages: choosing the one to work in, adding one and removing one.
import { ask, element } from "../dom.js";
import { counted } from "../facts.js";
import { choose, chosen } from "./chosen.js";
import { answers, dialog } from "./dialogs.js";
import { attempt, watch } from "./draft.js";
import {
  languageName, languages, linesWhere, outline, plain, setting, spelt, splitButton, targetOf, valuesOf,
} from "./outline.js";
import { block, button, hint, icon, labelled, sync, tool } from "./parts.js";
import { withoutLines } from "./pointers.js";

const COMMON =
  ("ar bg bn ca cs cy da de el en es et eu fa fi fr ga he hi hr hu id is it ja ko lt lv mi ms nb nl pl " +
  "pt pt-BR ro ru sk sl sr sv sw ta th tr uk ur vi zh-Hans zh-Hant").split(" ");
const MOST_BUTTONS = 6;

function languageMenu(label, first) {
  const codes = COMMON.filter((code) => !languages().some((other) => plain(other) === plain(code)));
  const options = codes.map((code) => new Option(languageName(code), code, false, code === first));
  return element("label", {}, label,
    element("select", {}, ...options.sort((a, b) => a.text.localeCompare(b.text))));
}

/**
 * Edits that give every scene these buttons, in each language, if there is room. The player leaves
 * out one that would lead nowhere new.
 * @type {(wanted: string[][], codes?: string[]) => object[]} Pairs of a label and a target.
 */
export function sharedButtons(wanted, codes = languages()) {
  const { show } = outline();
  const sets = ["", ...codes.slice(1)].map((code) => {
    const own = valuesOf(show, "button", code);
    const lines = own.length ? own : valuesOf(show, "button");
    const missing = wanted.filter(([, to]) => !lines.some((line) => plain(splitButton(line)[1]) === plain(to)));
    return { key: spelt("button", code), values: [...lines, ...missing.map((pair) => pair.join(" -> "))] };
  });
  return sets.some(({ values }) => values.length > MOST_BUTTONS)
    ? [] : sets.map(({ key, values }) => setting(show, key, ...values));
}

async function addLanguage() {
  const old = languages();
  const codes = await dialog("Add a language", (done) => {
    const menus = [...old.length ? [] : [languageMenu("The show is now in", "en")],
      languageMenu("Add", "fr")];
    const add = () => done([...new Set([...old, ...menus.map((menu) => menu.control.value)])]);
    return [...menus, hint("Whatever you do not translate stays in the first language."),
      answers(done, button("Add", add, "primary"))];
  });
  if (!codes) return;
  const cycles = linesWhere((line, part) => plain(targetOf(line, part) ?? "") === "language").length;
  const buttons = cycles || codes.length < 2 ? []
    : sharedButtons(codes.map((code) => [languageName(code, code), `language:${code}`]), codes);
  const edits = [setting(outline().show, "languages", codes.join(", ")), ...buttons];
  if (await attempt({ label: `Add ${languageName(codes.at(-1))}`, edits }))
    choose({ language: codes.at(-1) });
}

async function removeLanguage(code) {
  const name = languageName(code);
  const rest = languages().filter((other) => other !== code);
  const lines = () => linesWhere((line, part) => plain(line.language) === plain(code) ||
    (line.key === "language" && plain(line.value) === plain(code)) ||
    [`language:${code}`, ...rest.length ? [] : ["language"]].map(plain)
      .includes(plain(targetOf(line, part) ?? "")));
  if (lines().length &&
    !await ask(`Remove ${name}, with its ${counted(lines().length, "line")} in the show?`, "Remove")) return;
  const edits = () => [...withoutLines(lines()),
    setting(outline().show, "languages", ...rest.length ? [rest.join(", ")] : [])];
  await attempt({ label: `Remove ${name}`, edits });
}

/** @returns {import("../inputs.js").Input} The input for the key `languages`. */
export function languagesInput() {
  const chips = block("chips");
  const put = () =>
    sync(chips, languages(), (code, i) => `${code} ${i > 0 || languages().length === 1}`, (code) => ({
    node: block("chip", languageName(code), ...code === languages()[0] && languages().length > 1 ? [] :
      [tool("close", `Remove ${languageName(code)}`, () => removeLanguage(code))]),
  }));
  const main = element("div", { className: "chips", role: "group", ariaLabel: "Languages" },
    chips, button([icon("add"), "Add a language"], addLanguage, "small"));
  return { main, nodes: [main], put };
}

/** @returns {HTMLElement} Chooses the language of the form and the picture. */
export function languageSwitch() {
  const node = labelled(element("select", { onchange: () => choose({ language: node.value }) }),
    "Language to edit");
  watch(() => {
    node.hidden = languages().length < 2;
    sync(node, languages(), (code) => code, (code) => ({ node: new Option(languageName(code), code) }));
    if (node.value !== chosen.language) node.value = chosen.language;
  });
  return node;
}
