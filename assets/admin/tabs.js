// The tabs, chosen by the hash. Each but the first is a module, fetched when it is first shown.
import { session } from "./api.js";
import { byId, element } from "./dom.js";

const MODULES = { edit: "./editor/main.js", settings: "./settings/main.js", visits: "./visits/main.js" };
const mounted = new Set();

async function mount(name) {
  if (!MODULES[name] || mounted.has(name)) return;
  mounted.add(name);
  const container = byId(`tab-${name}`);
  // A browser does not fetch a module again once that has failed.
  const module = await import(MODULES[name]).catch((error) => {
    container.append(element("div", { className: "card" },
      element("p", { role: "alert" }, "This part of the page could not be fetched."),
      element("p", {}, element("button", { onclick: () => location.reload() }, "Try again"))));
    throw error;
  });
  module.mount(container);
}

function showTab() {
  const wanted = location.hash.slice(1).split("/")[0];
  const chosen = Object.keys(MODULES).includes(wanted) ? wanted : "screen";
  for (const link of byId("tabs").children) {
    const name = link.hash.slice(1);
    link.ariaCurrent = name === chosen ? "page" : null;
    byId(`tab-${name}`).hidden = name !== chosen;
  }
  if (session.token) mount(chosen);
}

addEventListener("hashchange", showTab);
addEventListener("session", showTab);
