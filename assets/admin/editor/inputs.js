// The inputs that the editor has beyond those of every field (../inputs.js): for files, targets,
// buttons, places and effects. Each holds the same text as its key in show.ini.
import { element, fill } from "../dom.js";
import { makeInput } from "../inputs.js";
import { pickType } from "./actions.js";
import { tables } from "./draft.js";
import { fileFace } from "./file-list.js";
import { copyFor, openDocument } from "./files.js";
import { languagesInput } from "./languages.js";
import { numbersOf, partNamed, percent, plain, splitButton, wordsOf } from "./outline.js";
import { block, button, capital, icon, say, sync, tool } from "./parts.js";
import { bringFor, pickFile } from "./picker.js";
import { WHEN_IDLE, pickTarget, targetName, ways } from "./targets.js";
import { fileNamed, takeDrops } from "./uploads.js";

/** @typedef {(param: any, edit: import("../inputs.js").Edit) => import("../inputs.js").Input} Maker */

// A button that shows the value, and opens a dialog to change it.
function picking(edit, face, pick) {
  const take = async (picked) => {
    const text = await picked;
    if (text !== undefined) edit.finish(text);
  };
  const main = button([], () => take(pick()), "pick");
  function put(text, fallback) {
    const [key, build] = face(text || fallback);
    main.classList.toggle("unset", !text);
    fill(main, key, () => [...build?.() ?? [element("bdi", {}, key)], icon("right")]);
  }
  return { main, nodes: [main], put, take };
}

/** @type {Maker} */
function file(param, edit) {
  let found;
  let language; // that it is to be copied for
  const input = picking(edit, (path) => {
    found = fileNamed(path);
    write.hidden = !found?.text || /\.svg$/i.test(path);
    language = param.translation(path);
    say(write, language ? "Translate" : "Edit");
    return found ? [found, () => fileFace(found)] : [path || "Choose a file"];
  }, () => pickFile(param, false));
  const write = button("", async () => {
    const path = language ? await copyFor(found.path, language) : found.path;
    if (path && language) edit.finish(path);
    if (path) openDocument(path);
  }, "edit-file");
  takeDrops(input.main, (entries) => input.take(bringFor(param, entries)));
  return { ...input, nodes: [input.main, write] };
}

const target = (words) => (param, edit) =>
  picking(edit, (text) => [targetName(text, words()) || "Nowhere"], () => pickTarget(param.label, words()));

/** @type {Maker} */
const type = (param, edit) => picking(edit, (name) => [name ? capital(name) : "None"], async () => {
  const picked = await pickType("Change the type",
    { title: "None", text: "Only zones; or for a zone, a hot spot or a plain tile." });
  return picked === null ? "" : picked?.name;
});

/** @type {Maker} One line of words, which wraps so that all of it can be read. */
function sentence(param, edit) {
  const input = makeInput({ ...param, multiline: true }, edit);
  Object.assign(input.main, { rows: 2, dir: "auto", className: "sentence", enterKeyHint: "done" });
  input.main.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    edit.leave();
  };
  return input;
}

// Several inputs that stand for one value, which `read` gives.
function group(param, edit, className, read) {
  const main = element("div", { className, role: "group", ariaLabel: param.label, tabIndex: -1 });
  Object.defineProperty(main, "value", { get: read });
  main.oninput = edit.touch;
  main.onkeydown = ({ key, target, isComposing }) => {
    if (key === "Enter" && !isComposing && target.matches("input")) edit.leave();
  };
  main.addEventListener("focusout", ({ target }) =>
    queueMicrotask(() => target === document.activeElement || edit.leave()));
  return main;
}

/** @type {Maker} */
function place(param, edit) {
  const boxes = ["Left", "Top", "Width", "Height"].map((name) =>
    element("label", {}, `${name} %`,
      element("input", { type: "text", inputMode: "decimal", autocomplete: "off" })));
  const main = group(param, edit, "place", () =>
    boxes.map(({ control }) => control.value.replace(",", ".").replace("%", "").trim())
    .filter((text, i, all) => i < 2 || all[2] || all[3]).map((text) => `${text || 0}%`).join(", "));
  main.append(...boxes);
  return { main, nodes: [main], put(text, fallback) {
    const written = text || fallback;
    const numbers = numbersOf(written)?.map(percent) ?? written.replaceAll("%", "").split(/,\s*/);
    boxes.forEach(({ control }, i) => {
      if (control.value !== String(numbers[i] ?? "")) control.value = numbers[i] ?? "";
    });
  } };
}

/** @type {Maker} */
function buttons(param, edit) {
  let lines = [];
  const main = group(param, edit, "buttons", () =>
    lines.map(({ label, to }) => `${label.trim()} -> ${to}`).join("\n"));
  const rows = block("");
  const draw = () => sync(rows, [...lines.keys()], (index) => index, makeRow);
  const change = (how) => { how(); draw(); edit.finish(main.value); };
  const ask = () => pickTarget("Where does the button lead?", ways());

  function makeRow(index) {
    const name = `utton ${index + 1}`;
    const label = element("input",
      { type: "text", dir: "auto", ariaLabel: `B${name}'s words`, autocomplete: "off" });
    label.oninput = () => { lines[index].label = label.value; };
    const where = element("bdi", {});
    const lead = button([element("small", {}, "leads to"), where], async () => {
      const to = await ask();
      if (to && lines[index]) change(() => { lines[index].to = to; });
    }, "pick");
    const earlier = tool("up", `Move b${name} earlier`, () =>
      change(() => lines.splice(index - 1, 0, ...lines.splice(index, 1))));
    const remove = tool("close", `Remove b${name}`, () =>
      change(() => { lines.splice(index, 1); add.focus(); }));
    earlier.hidden = !index;
    return { node: block("one-button", label, remove, lead, earlier), update() {
      if (label.value !== lines[index].label) label.value = lines[index].label;
      say(where, targetName(lines[index].to, ways()) || "Nowhere");
    } };
  }

  const add = button([icon("add"), "Add a button"], async () => {
    const to = await ask();
    if (!to) return;
    change(() => lines.push({ label: partNamed(to) ? capital(to) : targetName(to, ways()), to }));
    const label = rows.lastElementChild.querySelector("input");
    label.focus();
    label.select();
  }, "small");
  main.append(rows, add);
  return { main, nodes: [main], put(text, fallback) {
    lines = (text || fallback).split("\n").filter(Boolean).map(splitButton)
      .map(([label, to]) => ({ label, to }));
    main.classList.toggle("unset", !text);
    draw();
  } };
}

/** @type {Maker} */
function effects(param, edit) {
  let chosen = [];
  const main = group(param, edit, "chips", () => chosen.join(", "));
  const draw = () => tables.effects.forEach(({ name }, i) => {
    main.children[i].ariaPressed = String(chosen.includes(name));
  });
  main.append(...tables.effects.map(({ name, summary }) => Object.assign(button(capital(name), () => {
    chosen = chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];
    draw();
    edit.finish(main.value);
  }, "small"), { title: summary })));
  return { main, nodes: [main], put(text, fallback) {
    chosen = wordsOf(text || fallback).map(plain)
      .filter((word) => tables.effects.some(({ name }) => name === word));
    draw();
  } };
}

const BY_NAME = {
  type, effects, button: buttons, attract: target(() => WHEN_IDLE), languages: languagesInput,
};
const BY_TYPE = { file, box: place, spot: place };

/** @type {(param: import("../fields.js").Param) => Maker | undefined} Nothing for the usual one. */
export function inputFor(param) {
  if (param.name in BY_NAME) return BY_NAME[param.name];
  if (param.target) return target(ways);
  return BY_TYPE[param.type] ?? (param.words && !param.repeats ? sentence : undefined);
}
