// Sending a show, rolling back, and downloading.
import { saveAs } from "./api.js";
import { byId, complain } from "./dom.js";
import { listDropped, packFolder } from "./folder.js";
import { clearVerdict, followJobs, isFollowing, report, runJob } from "./jobs.js";

const verdict = byId("report");
const isZip = (name) => /\.zip$/i.test(name);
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

// `names` are of what was chosen, and `entries` of all the files in that.
function install(names, entries) {
  if (isBusy() || !entries.length)
    return refuse(names.length ? `There are no files in ${names.join(", ")}.` : "That is not a zip or a folder.");
  if (names.length > 1 && names.some(isZip))
    return refuse(`A zip holds a whole show, so send one by itself, not ${names.join(" and ")}.`);
  const [{ path, file }] = entries;
  change("install", names.length > 1 ? `A set of ${entries.length} files` : names[0],
    entries.length === 1 && isZip(path) ? file : packFolder(entries));
}

for (const kind of ["zip", "folder"]) {
  const input = byId(kind);
  const nothing = () => refuse("No folder was chosen, or it has no files in it.");
  onPress(`pick-${kind}`, () => input.click());
  input.addEventListener("change", () => {
    const entries = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
    if (entries.length) install([entries[0].path.split("/")[0]], entries);
    else if (kind === "folder") nothing();
    input.value = "";
  });
  // A browser may take an empty folder for no choice at all.
  if (kind === "folder") input.addEventListener("cancel", nothing);
}

// A near miss must neither install anything nor make the browser open the file.
for (const type of ["dragover", "dragleave", "drop"])
  addEventListener(type, (/** @type {DragEvent} */ event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    byId("drop").classList.toggle("hovered", type === "dragover" && byId("drop").contains(event.target));
  });
byId("drop").addEventListener("drop", async ({ dataTransfer }) => {
  const items = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const names = items.map(({ name }) => name);
  await Promise.all(items.map(listDropped)).then((lists) => install(names, lists.flat()),
    (error) => refuse(`The browser cannot read all of ${names.join(", ")}: ${error.message}`));
});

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
