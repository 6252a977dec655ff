// The Settings tab.
import { command, patience, pause, whileWatched } from "../api.js";
import { element, fill, message } from "../dom.js";
import { settingsForm } from "./form.js";

// A card answers to one NAME.local at a time.
function newAddress(hostname) {
  const address = new URL(location.href);
  if (!hostname || !location.hostname.endsWith(".local")) return null;
  address.hostname = `${hostname}.local`;
  return address.hostname === location.hostname ? null : address;
}

/** @type {(container: HTMLElement) => void} */
export function mount(container) {
  const news = element("ul", { className: "messages settings-news", role: "status" });
  const form = settingsForm(send);
  let listing = null;
  let warnings = [];
  let asked = 0;

  function silence() {
    return listing?.wifi_change?.state === "trying"
      ? `No answer while Wi-Fi is on trial. On the new network, look for https://${listing.hostname}.local:${location.port} ` +
        "and log in within two minutes. Otherwise the old settings return by themselves."
      : "The unit does not answer, so these settings may be out of date.";
  }

  function showNews(isCurrent) {
    const moved = newAddress(listing?.hostname);
    const items = !isCurrent ? [[silence(), "bad"]] : [
      listing.locked && [`Nothing can be changed here: ${listing.locked}.`, "warn"],
      ...warnings.map((text) => [`${text}.`, "warn"]),
    ].filter(Boolean);
    fill(news, [items, moved], () => {
      const nodes = items.map(([text, tone]) => message(text, tone));
      if (moved) {
        nodes.push(message("This page has a new address: ", "warn"));
        nodes.at(-1).append(element("a", { href: moved.href }, moved.origin));
      }
      return nodes;
    });
  }

  async function refresh() {
    const mine = ++asked;
    const reply = await command({ verb: "configure" }, { signal: patience() });
    if (mine !== asked) return;
    if (reply.ok) form.show(listing = reply.result);
    showNews(reply.ok);
  }

  async function send(argument) {
    asked++; // a listing that is on its way is older than this
    const reply = await command({ verb: "configure", argument }, { signal: patience(30000) });
    warnings = reply.warnings ?? [];
    await refresh();
    dispatchEvent(new Event("changed"));
    return reply;
  }

  container.append(element("p", { className: "hint settings-rule" },
    "A change is saved as you leave its field, and lasts. It stands in for that key of unit.ini until someone edits the key there."),
  news, form.node);
  whileWatched(() => refresh().then(() => pause(2000)), container);
}
