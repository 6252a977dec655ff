// Settings for the audience; and for one screen, its name and what it has now.
import { get } from "../api.js";
import { byId, element } from "../dom.js";
import { makeField } from "../fields.js";
import { settingsForm } from "../settings/form.js";
import { choose, chosen } from "./audience.js";
import { inquire } from "./inquiry.js";
import { send } from "./order.js";
import { fleet, onNews } from "./state.js";

const panel = byId("settings");
const one = byId("one-screen");
const configure = (argument, to = chosen()) => send({ to, verb: "configure", argument });
let keys = null;
let asking = new AbortController();
let renaming = null; // {from, to}: the choice goes with a screen that is renamed here

// The labels are this release's; from the screen come only short texts.
function describe(listing) {
  const theirs = Array.isArray(listing?.keys) ? listing.keys : [];
  return keys.flatMap(({ key, label, secret }) => {
    const { set, value } = theirs.find((each) => each?.key === key) ?? {};
    const lines = Array.isArray(value) ? value.filter((line) => typeof line === "string") : [];
    const text = secret ? set === true && "Set" : lines.join("; ").slice(0, 300);
    return text ? [element("div", {}, element("dt", {}, label), element("dd", {}, text))] : [];
  });
}

async function rename(audience, name) {
  const reply = await configure(`unit.name=${name}`, audience);
  if (reply.ok) renaming = { from: audience.slice("unit/".length), to: name.trim() };
  return reply.errors?.join(" ");
}

async function showOne() {
  asking.abort();
  asking = new AbortController();
  const to = chosen();
  one.hidden = !to.startsWith("unit/");
  if (one.hidden || !keys || !panel.open) return;
  const name = makeField({ ...keys.find(({ key }) => key === "unit.name"), id: "new-name", label: "New name", help: "", required: true },
    async (text) => name.complain(text && await rename(to, text)));
  const present = element("dl");
  const note = element("p", { className: "hint", role: "status" }, "Asking the screen…");
  one.replaceChildren(element("h2", {}, "Its settings"), note, present,
    element("div", {}, element("button", { onclick: showOne }, "Ask again")), name.node);
  await inquire({ to, verb: "configure" }, asking.signal, ({ replies, lacking, failure, isOver }) => {
    const [reply] = replies.values();
    present.replaceChildren(...describe(reply?.result));
    if (isOver)
      note.textContent = reply ? `As it gave them at ${new Date().toLocaleTimeString("en-GB")}; the rest are defaults.`
        : failure ?? `They are not known: ${[...lacking.values()][0]}.`;
  });
}

panel.addEventListener("toggle", async () => {
  const described = panel.open && !keys && await get("api/fleet/keys");
  if (described && !keys) {
    keys = described;
    const form = settingsForm(configure, { many: true });
    panel.append(form.node);
    form.show({ keys });
  }
  showOne();
});
addEventListener("audience", showOne);
onNews(() => {
  if (!renaming || fleet.units.has(renaming.from) || !fleet.units.has(renaming.to)) return;
  if (chosen() === `unit/${renaming.from}`) choose(`unit/${renaming.to}`);
  renaming = null;
});
