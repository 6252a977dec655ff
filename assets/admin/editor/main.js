// The editor: its panes, and the tabs that choose among them.
import { element, useStyles } from "../dom.js";
import { nextScene } from "./actions.js";
import { choose, chosen, chosenScene, followChoice } from "./chosen.js";
import { conflictNotices } from "./conflicts.js";
import { documentPane } from "./document.js";
import { draft, followDraft, link, redraw, resume, watch } from "./draft.js";
import { filesPane } from "./files.js";
import { formPane } from "./form.js";
import { outline } from "./outline.js";
import { block, button, hint, say } from "./parts.js";
import { errors, problemsPane } from "./problems.js";
import { publishReport } from "./publish.js";
import { scenesPane } from "./scenes.js";
import { stage } from "./stage.js";
import { welcome } from "./start.js";
import { toolbar } from "./toolbar.js";
import { playFiles, takeDrops } from "./uploads.js";
import { zonesPane } from "./zones.js";

/** Each has a title, a builder, and a count for its tab. */
const PANES = {
  scenes: { title: "Scenes", build: scenesPane },
  details: { title: "Details", build: formPane },
  zones: { title: "Zones", build: zonesPane,
    count: () => (chosenScene()?.zones.length ?? 0) + outline().show.zones.length },
  files: { title: "Files", build: filesPane },
  problems: { title: "Problems", build: problemsPane,
    count: () => outline().scenes.length && draft.problems.length }, // to have none is how one begins
  document: { title: "Text", build: documentPane },
};

function paneAndTab(name) {
  const { title, build, count } = PANES[name];
  const badge = element("span", { className: "badge" });
  const tab = button([title, badge], () => choose({ pane: name }), `tab-${name}`);
  const pane = element("section", { className: `pane pane-${name}`, ariaLabel: title }, build());
  watch(() => {
    for (const node of [tab, pane]) {
      node.classList.toggle("alone", chosen.pane === name);
      node.classList.toggle("benched", chosen.bench === name);
    }
    tab.hidden = name === "document" && !chosen.path;
    say(badge, String(count?.() || ""));
    if (name === "problems") badge.dataset.tone = errors().length ? "bad" : "warn";
  });
  return { tab, pane };
}

function build(onUnit) {
  followChoice();
  const [scenes, details, ...benches] = Object.keys(PANES).map(paneAndTab);
  const tabs = element("nav", { className: "pane-tabs", ariaLabel: "Panes" },
    ...[scenes, details, ...benches].map(({ tab }) => tab));
  const middle = block("middle", block("in-sight", stage(), welcome(), tabs),
    ...benches.map(({ pane }) => pane));
  return [toolbar(onUnit), publishReport(), conflictNotices(),
    block("workspace", scenes.pane, middle, details.pane)];
}

/** @type {(container: HTMLElement, onUnit?: boolean) => Promise<void>} */
export async function mount(container, onUnit = true) {
  await Promise.all(["layout", "stage", "panes"].map((sheet) => useStyles(`editor/${sheet}.css`)));
  const waiting = hint("Opening the draft…");
  const root = block("editor", waiting);
  container.append(root);
  watch(() => {
    if (!waiting.isConnected) return;
    if (draft.revision === null) return say(waiting, `The draft cannot be opened. ${link.trouble}`);
    root.replaceChildren(...build(onUnit));
    takeDrops(root, (entries) => playFiles(entries, nextScene()));
    redraw();
    resume();
  });
  followDraft(root);
}
