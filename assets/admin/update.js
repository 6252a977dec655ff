// Sending a show, the check's report, and rolling back.
import { byId } from "./dom.js";
import { listDropped, packFolder } from "./folder.js";
import { followJobs, runJob } from "./jobs.js";

let busy = false;
let canRollBack = false;

function enableButtons() {
  byId("pick-zip").disabled = byId("pick-folder").disabled = busy;
  byId("rollback").disabled = busy || !canRollBack;
}

export function showUpdate(status) {
  canRollBack = status.can_roll_back;
  enableButtons();
}

async function change(path, body) {
  if (busy) return;
  busy = true;
  enableButtons();
  await runJob(path, body, byId("report"));
  busy = false;
  enableButtons();
}

const install = (name, body) => change(`api/install?name=${encodeURIComponent(name)}`, body);

function installFiles(entries) {
  if (!entries.length) return;
  const [{ path, file }] = entries;
  const isZip = entries.length === 1 && /\.zip$/i.test(path);
  install(path.split("/")[0], isZip ? file : packFolder(entries));
}

for (const kind of ["zip", "folder"]) {
  const input = byId(kind);
  byId(`pick-${kind}`).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    installFiles([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.value = "";
  });
}

// A near miss must neither install anything nor make the browser open the file.
for (const type of ["dragover", "dragleave", "drop"])
  addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("hovered", type === "dragover" && byId("drop").contains(event.target));
  });
byId("drop").addEventListener("drop", async ({ dataTransfer }) => {
  const items = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  installFiles((await Promise.all(items.map(listDropped))).flat());
});

byId("rollback").addEventListener("click", () => change("api/rollback", ""));
followJobs(byId("report"), ["install", "rollback"]);
