// The tabs, chosen by the hash. A link's data-module is fetched when its tab is first shown.
import { session } from "./api.js";
import { byId, element } from "./dom.js";

const mounted = new Set();

async function mount(name, path) {
  if (!path || mounted.has(name)) return;
  mounted.add(name);
  const container = byId(`tab-${name}`);
  // A browser does not fetch a module again once that has failed.
  const module = await import(path).catch((error) => {
    container.append(element("div", { className: "card" },
      element("p", { role: "alert" }, "This part of the page could not be fetched."),
      element("p", {}, element("button", { onclick: () => location.reload() }, "Try again"))));
    throw error;
  });
  module.mount(container);
}

function showTab() {
  const links = [...byId("tabs").children];
  const chosen = links.find(({ hash }) => hash === location.hash.split("/")[0]) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === chosen ? "page" : null;
    byId(`tab-${link.hash.slice(1)}`).hidden = link !== chosen;
  }
  if (session.token) mount(chosen.hash.slice(1), chosen.dataset.module);
}

addEventListener("hashchange", showTab);
addEventListener("session", showTab);
