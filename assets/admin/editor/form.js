// The pane with the keys of the chosen scene, zone or show, made from the parameter tables.
import { element } from "../dom.js";
import { chosen } from "./chosen.js";
import { link, tables, watch } from "./draft.js";
import { formHeading } from "./heading.js";
import {
  effectParams, effectsOf, isPin, languageName, languages, outline, partNamed, plain, typeOf, valuesOf,
} from "./outline.js";
import { block, capital, hint, sync } from "./parts.js";
import { listProblems } from "./problems.js";
import { isAbout, keyRow, lineLanguage, problemsOf, strayRow } from "./rows.js";

// The manual's words for these keys are about show.ini; these are about what the form shows.
const WORDING = {
  at: { help: "", required: true },
  attract: { help: "" },
  button: { help: "Along the bottom edge; up to six." },
  duration: { help: "Such as 30s or 2m. With 0, it stays." },
  effects: { help: "" },
  go: { help: "" },
  language: { help: "It also returns to this one when idle." },
  languages: { help: "", required: true },
  on: { help: "With no width and height, it is a pin.", required: true },
};
const ALWAYS = {
  show: ["title", "languages", "duration", "transition", "idle", "attract", "accent", "button"],
  scene: ["type", "caption", "button", "duration", "effects"],
  zone: ["type", "caption", "go", "at", "on"],
};

// Every key that it can have, in the form's order; `effect` is the one that a key belongs to.
function paramsOf(part, language) {
  const type = typeOf(part, language);
  const has = (key) => part.keys.some((line) => line.key === key);
  const common = tables[part.kind].filter(({ name }) =>
    (name === "at" ? has("at") || !has("on") : name !== "on" || has("on")))
    .map((param) => ({ ...param, ...WORDING[param.name] }))
    .map((param) => (param.name === "language" ? { ...param, type: "choice", choices: languages() } : param));
  const first = ALWAYS[part.kind].flatMap((key) => common.filter(({ name }) => name === key));
  const own = type?.params ?? [];
  const leading = own.filter((param, i) => !i || param.required || param.name === type.file_key);
  const kind = part.kind === "show" || (isPin(part) && !has("type")) ? []
    : [{ name: "type", label: "Type", help: type?.summary ?? "", required: true }];
  return [
    ...[...kind, ...leading, ...first].map((param) => ({ ...param, main: true })),
    ...own.filter((param) => !leading.includes(param)), ...common.filter((param) => !first.includes(param)),
    ...effectsOf(part, language).flatMap((effect) =>
      effectParams(effect).map((param) => ({ ...param, effect }))),
  ];
}

function fold(title, ...before) {
  const rows = block("rows");
  const node = element("details", { className: "fold" }, element("summary", {}, title), ...before, rows);
  return { rows, node };
}

// The form of one part in one language. A row stays in the group in which it first appeared.
function makeForm(name, language) {
  const translating = Boolean(language) && language !== languages()[0];
  const groups = { main: { rows: block("rows") }, more: fold("More settings") };
  const [effects, strays] = [block(""), block("rows")];
  const problems = element("ul", { className: "problem-list" });
  const strayHeading = hint("Vitrine has no use for these lines here:");
  const note = hint(translating ? `What you change here is for ${languageName(language)} only.` : "");
  note.classList.add("translating");
  const node = block("form", note, problems, groups.main.rows, effects, groups.more.node,
    strayHeading, strays);
  const homes = new Map();

  function homeOf(part, param) {
    const written = valuesOf(part, param.name, translating ? language : "").length > 0;
    const main = written || (translating ? param.words : param.main);
    const id = `${param.name} ${param.main}`;
    if (!homes.has(id)) homes.set(id, param.effect?.name ?? (main ? "main" : "more"));
    return homes.get(id);
  }

  function update() {
    const part = partNamed(name);
    const params = paramsOf(part, language);
    const fillGroup = (rows, home) => sync(rows, params.filter((param) => homeOf(part, param) === home),
      (param) => JSON.stringify(param), (param) => keyRow(part, param, language));
    for (const [home, { rows }] of Object.entries(groups)) fillGroup(rows, home);
    sync(effects, effectsOf(part, language), (effect) => effect.name, (effect) => {
      const group = fold(`${capital(effect.name)} effect`, hint(effect.summary));
      return { node: group.node, update: () => fillGroup(group.rows, effect.name) };
    });
    const known = (line) => ["", ...languages()].map(plain).includes(plain(line.language)) &&
      paramsOf(part, line.language).some((param) => param.name === line.key);
    sync(strays, part.keys.filter((line) => !known(line)), (line) => JSON.stringify(line),
      (line) => strayRow(part, line));
    strayHeading.hidden = !strays.firstChild;
    const atField = (problem) => params.some((param) =>
      isAbout(problem, param.name, lineLanguage(part, param, language)) &&
        homeOf(part, param) === "main");
    listProblems(problems, problemsOf(part).filter((problem) => outline().scenes.length && !atField(problem)));
  }
  return { node, update };
}

function reveal(row) {
  row?.closest("details")?.setAttribute("open", "");
  row?.querySelector(":is(.inputs, .stray) :is(input, select, textarea, button)")
    ?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "center" });
}

/** @returns {HTMLElement} */
export function formPane() {
  const heading = formHeading();
  const holder = block("");
  const begun = () => document.activeElement.closest("[data-state=begun]");
  const node = block("", heading.node, holder);
  // Safari's buttons take no focus, so that pressing one would leave the typing unfinished.
  addEventListener("pointerdown", (/** @type {any} */ { target }) => {
    if (begun() && !begun().contains(target) && target.closest("button, .frame"))
      /** @type {any} */ (document.activeElement).blur();
  });
  watch(() => {
    // Whatever another editor does, a field with typing in it stays.
    if (holder.contains(begun())) return;
    const { part, language, key } = chosen;
    const old = holder.firstChild;
    heading.show(partNamed(part));
    sync(holder, [part], () => JSON.stringify([part, language]), () => makeForm(part, language));
    for (const typing of link.typing.keys())
      if (typing.dataset?.key && !typing.isConnected) link.typing.delete(typing);
    if (old !== holder.firstChild && node.parentElement) node.parentElement.scrollTop = 0;
    chosen.key = undefined;
    if (key) queueMicrotask(() => reveal(holder.querySelector(`[data-key="${CSS.escape(key)}"]`)));
  });
  return node;
}
