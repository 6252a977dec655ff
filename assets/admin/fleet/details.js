// All that is known of one screen, in a dialog.
import { get, patience, post } from "../api.js";
import { ask, element, fill, message } from "../dom.js";
import { describeFacts } from "../facts.js";
import { choose } from "./audience.js";
import { makePicture } from "./pictures.js";
import { fleet, refresh } from "./state.js";
import { HEALTHS, doing, isolate } from "./words.js";

const FORGETTABLE = ["offline", "silent", "unknown"];

function describe(unit) {
  const { health, problems = [], problem_count: count, groups, addresses, title, scene } = unit;
  const facts = [["Title", title], ["Scene", scene], ...describeFacts({ ...unit, state: null }),
    ["Groups", groups ? groups.map(isolate).join(", ") || "None" : "Its release does not say"],
    ["Addresses", addresses?.join(" ")]];
  return [
    element("p", { className: "state" }, element("b", {}, HEALTHS[health].label), doing(unit) && ` · ${doing(unit)}`),
    element("ul", { className: "messages" }, ...problems.map((text) => message(text, "warn")),
      ...count > problems.length ? [message(`and ${count - problems.length} more`, "warn")] : []),
    element("dl", {}, ...facts.filter(([, text]) => text).map(([label, text]) =>
      element("div", {}, element("dt", {}, label), element("dd", {}, text))))];
}

/** @type {(name: string) => void} */
export function openDetails(name) {
  const picture = makePicture(name);
  const body = element("div", { className: "stack" });
  const complaint = element("p", { className: "complaint", role: "alert" });
  const close = () => dialog.close();
  const turnTo = (label, tab) => element("button", {
    onclick() {
      choose(`unit/${name}`);
      close();
      location.hash = tab;
    },
  }, label);
  const forget = element("button", {
    className: "danger",
    async onclick() {
      if (!await ask(`Take ${isolate(name)} off the list? It comes back if it is ever heard from again.`, "Forget it"))
        return;
      const reply = await post("api/fleet/forget", { body: JSON.stringify({ name }), signal: patience() });
      complaint.textContent = reply.errors?.join(" ") ?? "";
      await refresh();
    },
  }, "Forget");
  const dialog = element("dialog", { id: "details", ariaLabel: name },
    element("div", { className: "bar" }, element("h1", {}, element("bdi", {}, name)),
      element("button", { className: "quiet", autofocus: true, onclick: close }, "Close")),
    picture.node, body, complaint,
    element("div", { className: "bar" }, turnTo("Send to this screen", "send"), turnTo("Visits", "visits"), forget));

  function show(unit) {
    dialog.dataset.tone = HEALTHS[unit.health].tone;
    forget.hidden = !FORGETTABLE.includes(unit.health);
    picture.show(unit);
    const nodes = describe(unit);
    fill(body, nodes.map((node) => node.textContent), () => nodes);
  }

  let askings = 0;
  async function update() {
    const row = fleet.units.get(name);
    if (!row) return close();
    const asking = ++askings;
    if (asking === 1 || FORGETTABLE.includes(row.health)) show(row);
    const unit = FORGETTABLE.includes(row.health) ? null : await get(`api/fleet/unit?name=${encodeURIComponent(name)}`);
    return asking === askings && dialog.open && show(unit ?? row);
  }

  addEventListener("fleet", update);
  addEventListener("session", close);
  dialog.addEventListener("close", () => {
    removeEventListener("fleet", update);
    removeEventListener("session", close);
    picture.remove();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  update();
}
