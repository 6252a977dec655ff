// One setting: its field, where its value comes from, and the way back to unit.ini.
import { element } from "../dom.js";
import { makeField } from "../fields.js";

const SOURCES = {
  default: "The default", "unit.ini": "From unit.ini", configure: "Changed from unit.ini",
  run: "Only for this run, by --set or ctl set",
};
const OFFERS = {
  "hours.timezone": () => /** @type {any} */ (Intl).supportedValuesOf("timeZone"),
  "sound.output": () => ["auto", "hdmi", "jack", "usb"],
};

function paramOf(described, many) {
  const { key, help, type, choices, secret, repeats } = described;
  const param = {
    ...described, id: `setting-${key.replace(".", "-")}`, required: !secret,
    help: help.replaceAll("`", "") + (repeats ? " One to a line." : ""),
    choices: OFFERS[key]?.() ?? choices, type: type === "duration" ? "text" : type,
  };
  if (!many) return param;
  // A switch cannot say "unchanged".
  return { ...param, initial: "Unchanged", ...type === "flag" && { type: "choice", choices: ["yes", "no"] } };
}

function originOf({ source, unit_ini: written }) {
  if (source !== "configure" || !written) return SOURCES[source];
  return `${SOURCES.configure}, which ${written.length ? `has ${written.join("; ")}` : "leaves it out"}`;
}

/**
 * With no `send`, an edit waits in `lines`, as `configure` takes it, until drop().
 * @type {(described: any, options: {many: boolean, send?: (argument: string) => Promise<any>}) =>
 *   {key: string, node: HTMLElement, lines: string, show: (described: any) => void, drop: () => void}}
 */
export function makeSetting(described, { many, send }) {
  const { key, label, secret } = described;
  let waiting = null; // {lines, text, note}

  const field = makeField(paramOf(described, many), assign);
  const origin = element("span", { role: "status" });
  const link = (text, onclick) => element("button",
    { type: "button", className: "link", ariaLabel: `${text}: ${label}`, onclick }, text);
  const clear = link("Leave out", () => assign(""));
  const handBack = link("Use unit.ini", async () => {
    field.node.querySelector("input, select, textarea").focus(); // the button is about to go
    const reply = await change({ lines: `reset ${key}`, text: "", note: "Goes back to unit.ini" });
    field.complain(reply?.errors?.join(" "));
  });
  const node = element("div", { className: "setting" },
    field.node, element("p", { className: "origin" }, origin, clear, handBack));

  function assign(text) {
    if (many && text === "Unchanged") return change(null);
    const lines = text.split("\n").map((line) => `${key}=${line}`).join("\n");
    return change({ lines, text, note: text ? "Not sent yet" : "Will be left out" });
  }

  function change(next) {
    if (send) return send(next.lines);
    waiting = next;
    render();
    return null;
  }

  function render() {
    const held = secret ? described.set && "set" : described.value?.join("\n");
    field.show(waiting?.text ?? (!many && held || ""));
    const text = waiting?.note ?? (many ? "" : originOf(described));
    if (origin.textContent !== text) origin.textContent = text;
    node.dataset.source = waiting ? "waiting" : many ? "" : described.source;
    clear.hidden = !many;
    handBack.hidden = !many && !described.saved && described.source !== "run";
  }

  render();
  return {
    key,
    node,
    get lines() { return waiting?.lines ?? ""; },
    show(fresh) {
      described = fresh;
      render();
    },
    drop: () => change(null),
  };
}
