// Sending a show, rolling back, and downloading.
import { saveAs } from "./api.js";
import { byId, complain } from "./dom.js";
import { clearVerdict, followJobs, isFollowing, report, runJob } from "./jobs.js";
import { takeShows } from "./picker.js";

const verdict = byId("report");
let status = null;
let storeAtVerdict = Infinity;

const quoted = (title) => (title ? `“${title}”` : "");
const isBusy = () => isFollowing(verdict) || status?.installing;

// Buttons that were really disabled would lose the focus.
function markButtons() {
  byId("pick-zip").ariaDisabled = byId("pick-folder").ariaDisabled = String(!status || Boolean(isBusy()));
  byId("rollback").ariaDisabled = String(!status?.can_roll_back || Boolean(isBusy()));
}

function onPress(id, action) {
  byId(id).addEventListener("click", () => byId(id).ariaDisabled === "true" || action());
}

function whyFleeting({ installs_last: lasts, named_show: named }) {
  if (lasts !== false) return "";
  return named ? `A show sent here plays only until the next start, because the player is started with ${named}.`
    : "A show sent here lasts only until this preview is stopped.";
}

/** @type {(status: any) => void} Null means that it is not known. */
export function showUpdate(newStatus) {
  status = newStatus;
  markButtons();
  byId("elsewhere").hidden = !status?.installing || isFollowing(verdict);
  byId("rollback").textContent = status?.can_roll_back && status.previous_title
    ? `Roll back to ${quoted(status.previous_title)}` : "Roll back";
  if (!status) return;
  byId("fleeting").textContent = whyFleeting(status);
  // A verdict is old news once the show has been changed by other means.
  if (status.store_changes > storeAtVerdict) clearVerdict(verdict);
  storeAtVerdict = status.store_changes;
}

function change(kind, name, body) {
  runJob(`api/${kind}?name=${encodeURIComponent(name)}`, body, verdict);
  markButtons();
}

function refuse(cause) {
  if (isBusy()) complain({ ok: false, errors: ["Nothing was sent: another change is under way."] });
  else report(verdict, "Nothing was sent.", "bad", { errors: [cause] });
}

takeShows(refuse, (name, body) => (isBusy() ? refuse("") : change("install", name, body)));
onPress("rollback", () => change("rollback", quoted(status.previous_title), ""));
for (const kind of ["show", "saved"])
  onPress(`save-${kind}`, async () => {
    const button = byId(`save-${kind}`);
    button.ariaDisabled = "true";
    complain(await saveAs(`api/${kind}.zip`, `${byId("unit").textContent}-${kind}.zip`));
    button.ariaDisabled = null;
  });

verdict.addEventListener("jobend", () => { storeAtVerdict = Infinity; });
addEventListener("session", () => clearVerdict(verdict));
followJobs(verdict, ["install", "rollback"]);
