// One setting: its field, where its value comes from, and the way back to unit.ini.
import { byId, element } from "../dom.js";
import { makeField } from "../fields.js";

const SOURCES = {
  default: "The default", "unit.ini": "From unit.ini", configure: "Changed",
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
  return `${SOURCES.configure}; unit.ini ${written.length ? `has ${written.join("; ")}` : "leaves it out"}`;
}

/**
 * With no `send`, an edit waits in `lines`, as `configure` takes it, until drop().
 * @type {(described: any, options: {many: boolean, send?: (argument: string) => Promise<any>}) =>
 *   {key: string, node: HTMLElement, lines: string, show: (described: any) => void, drop: () => void}}
 */
export function makeSetting(described, { many, send }) {
  const { key, label, secret } = described;
  let waiting = null; // {lines, text, note}

  const param = paramOf(described, many);
  const field = makeField(param, assign);
  const origin = element("span", { role: "status" });
  const link = (text, onclick) => element("button",
    { type: "button", className: "link", ariaLabel: `${text}: ${label}`, onclick }, text);
  const clear = link("Leave out", () => assign(""));
  const handBack = link("Use unit.ini", async () => {
    byId(param.id).focus(); // the button is about to go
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

  async function sendNow(lines) {
    const reply = await send(lines);
    return { ...reply, errors: reply.errors?.map((text) => text.replace(`${key}: `, "")) };
  }

  function change(next) {
    if (send) return sendNow(next.lines);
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
    handBack.hidden = !many && !described.saved;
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
