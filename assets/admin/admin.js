// The admin page: asks the unit how it stands, and hands that to each part of the Screen tab.
import { command, get, patience, pause, session, whileWatched } from "./api.js";
import { liveControls } from "./controls.js";
import { ask, byId, complain } from "./dom.js";
import { requireLogin } from "./login.js";
import { showScenes } from "./scenes.js";
import { showStatus } from "./status.js";
import "./tabs.js";
import { showUpdate } from "./update.js";
import { liveView } from "./view.js";

// Longer than the player is given for its first word, so that its silence is reported as such.
const ORDER_MILLISECONDS = 60000;
const showControls = liveControls(order);
let status = null;
let asked = 0;
let shown = 0;

// Null stands for no answer, and undefined for none yet.
function show(newStatus, scenes) {
  status = scenes && newStatus;
  showStatus(status);
  showUpdate(status);
  if (!status) view.release();
  showScenes(status && scenes, (name) => order("goto", name).then(complain));
  showControls(status && scenes);
  if (status) dispatchEvent(new CustomEvent("status", { detail: status }));
}

async function refresh() {
  const turn = ++asked;
  const answers = await Promise.all([get("api/status"), get("api/scenes")]);
  if (turn < shown || !session.token) return;
  shown = turn;
  show(...answers);
}

async function order(verb, argument) {
  const reply = await command({ verb, argument }, { signal: patience(ORDER_MILLISECONDS) });
  await refresh();
  return reply;
}

const view = liveView(byId("picture"), {
  picture: "api/screen.jpg",
  send: (events) => command({ verb: "input", events }, { signal: patience() }),
});
byId("live-bar").prepend(view.control);

for (const verb of ["previous", "next"])
  byId(verb).addEventListener("click", () => order(verb).then(complain));
byId("power").addEventListener("click", (event) => {
  event.preventDefault(); // it moves when the screen has
  order("screen", event.target.checked ? "on" : "off").then(complain);
});
byId("reload").addEventListener("click", async () => {
  await refresh();
  if (!status?.live_changes || await ask("Reloading drops the changes made with the live controls.", "Reload"))
    complain(await order("reload"));
});

whileWatched(() => refresh().then(() => pause(1500)));
addEventListener("jobend", () => {
  shown = asked + 1; // answers that are on their way may be from before it
  refresh();
});
// What was known when the page was last looked at may be hours old.
addEventListener("session", () => show(undefined, undefined));
document.addEventListener("visibilitychange", () => document.hidden && showStatus(undefined));
requireLogin("This screen's password");
