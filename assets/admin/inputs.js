// The inputs behind a field (fields.js), one kind for each type of parameter.
import { isDisplayed } from "./api.js";
import { element } from "./dom.js";

/**
 * @typedef {{touch: () => void, finish: (text: string) => void, abandon: () => void,
 *   leave: () => void}} Edit What an input tells its field. `leave` finishes a begun edit.
 * @typedef {{main: any, nodes: HTMLElement[], put: (text: string, fallback: string) => void}} Input
 * `put` shows a value; an empty one means that `fallback` holds.
 */

const RATIOS = ["free", "1:1", "4:3", "3:2", "16:9", "3:4", "2:3", "9:16"];
const isYes = (text) => /^(yes|true|on|1)$/i.test(text.trim());

// Focus is also lost when the window is left, or the input is hidden or taken out of the page.
// None of those finishes an edit; the last shows only once the script that did it has ended.
function finishOnLeaving(main, edit) {
  main.addEventListener("blur", () => queueMicrotask(() => {
    if (main !== document.activeElement && isDisplayed(main) && !main.matches(":disabled"))
      edit.leave();
  }));
}

function typed(param, edit) {
  const isLong = param.multiline || param.repeats;
  const main = isLong ? element("textarea", { rows: 3 })
    : element("input", { type: param.secret ? "password" : "text", enterKeyHint: "done" });
  main.autocomplete = param.secret ? "new-password" : "off";
  main.spellcheck = Boolean(param.words);
  if (!param.words) main.setAttribute("autocapitalize", "off");
  main.addEventListener("input", edit.touch);
  main.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (isLong && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    edit.leave();
  });
  finishOnLeaving(main, edit);
  const nodes = [main];
  const offers = param.type === "ratio" ? RATIOS : param.choices ?? [];
  if (offers.length && !isLong) {
    nodes.push(element("datalist", { id: `${param.id}:offers` }, ...offers.map((word) => new Option(word))));
    main.setAttribute("list", nodes[1].id);
  }
  return { main, nodes, put(text, fallback) {
    if (main.value !== text) main.value = text;
    main.placeholder = fallback;
  } };
}

function number(param, edit) {
  const box = typed(param, edit);
  const { min, max, type } = param;
  if (!(max > min)) return box;
  const whole = type === "integer";
  if (min >= 0) box.main.inputMode = whole ? "numeric" : "decimal";
  const decimals = whole ? 0 : Math.max(0, 2 - Math.floor(Math.log10(max - min)));
  const slider = element("input",
    { type: "range", min, max, step: whole ? 1 : "any", ariaLabel: param.label });
  const read = () => String(Math.min(max, Math.max(min, +slider.valueAsNumber.toFixed(decimals))));
  // A browser moves the thumb under a finger before it knows that the finger means to scroll.
  let scrolling = false;
  let moved = false;
  for (const name of ["pointerdown", "keydown", "pointercancel", "wheel"])
    slider.addEventListener(name, () => {
      scrolling = name === "pointercancel" || name === "wheel";
      if (scrolling && moved) edit.abandon();
      moved = false;
    }, { passive: true });
  slider.addEventListener("input", () => {
    if (scrolling) return edit.abandon();
    moved = true;
    box.main.value = read();
    edit.touch();
  });
  function letGo() {
    if (moved) edit.finish(read());
    moved = false;
  }
  slider.addEventListener("change", letGo);
  slider.addEventListener("pointerup", letGo); // there is no "change" if it ends where it began
  return { main: box.main, nodes: [...box.nodes, slider], put(text, fallback) {
    box.put(text, fallback);
    slider.value = String(parseFloat((text || fallback).replace(",", ".")) || 0);
  } };
}

function color(param, edit) {
  const box = typed(param, edit);
  const swatch = element("input", { type: "color", ariaLabel: `${param.label}: pick a colour` });
  swatch.addEventListener("input", () => {
    box.main.value = swatch.value;
    edit.touch();
  });
  swatch.addEventListener("change", () => edit.finish(swatch.value));
  return { main: box.main, nodes: [swatch, ...box.nodes], put(text, fallback) {
    box.put(text, fallback || "automatic");
    const pen = element("canvas").getContext("2d");
    pen.fillStyle = "transparent";
    pen.fillStyle = (text || fallback).replace(/^(#\w{6})\w\w$/, "$1");
    const isKnown = pen.fillStyle.startsWith("#");
    swatch.classList.toggle("unknown", !isKnown);
    swatch.value = isKnown ? pen.fillStyle : "#808080";
  } };
}

function flag(param, edit) {
  const main = element("input", { type: "checkbox", role: "switch" });
  main.addEventListener("change", () => edit.finish(main.checked ? "yes" : "no"));
  return { main, nodes: [main], put(text, fallback) { main.checked = isYes(text || fallback); } };
}

function choice({ choices }, edit) {
  const main = element("select", {}, ...choices.map((word) => new Option(word, word)));
  const other = new Option(); // a value that is none of them, or no value
  // Arrows and letters step through a closed list, and each step is a "change".
  let stepping = false;
  main.addEventListener("keydown", ({ key, altKey }) => {
    stepping = !altKey && !["Enter", " ", "Tab"].includes(key);
    if (key === "Enter") edit.leave();
  });
  for (const name of ["keyup", "pointerdown"]) main.addEventListener(name, () => { stepping = false; });
  main.addEventListener("change", () => (stepping ? edit.touch() : edit.finish(main.value)));
  finishOnLeaving(main, edit);
  return { main, nodes: [main], put(text, fallback) {
    const wanted = text || fallback;
    const known = choices.find((word) => word.toLowerCase() === wanted.toLowerCase());
    if (known) other.remove();
    else main.prepend(Object.assign(other, { text: wanted || "Not set", value: wanted }));
    if (main.value !== (known ?? wanted)) main.value = known ?? wanted;
  } };
}

const KINDS = { number, integer: number, color, flag, choice };

/** @type {(param: import("./fields.js").Param, edit: Edit) => Input} */
export const makeInput = (param, edit) =>
  ((!param.secret && !param.repeats && KINDS[param.type]) || typed)(param, edit);
