// The Send tab: a show, a rollback, or switching the screens.
import { byId, complain } from "../dom.js";
import { WORDS, clearVerdict, followJobs, report as showVerdict, runJob } from "../jobs.js";
import { takeShows } from "../picker.js";
import { chosen, offerAudiences } from "./audience.js";
import { send } from "./order.js";
import "./settings.js";

const report = byId("report");
const again = byId("send-show");
let checked = null; // the reply of the last check, while its show waits to be sent
let isBusy = false;

WORDS.check = (name) => [`Checking ${name || "the show"}…`, `${name || "The show"} has passed its check.`,
  `${name || "The show"} was not sent to any screen.`, `${name || "The show"} was not sent to any screen.`];

// Two clicks must not make two questions, and so two rollbacks.
async function once(work) {
  if (isBusy) return;
  isBusy = true;
  await work().finally(() => { isBusy = false; });
}

async function sendShow() {
  const reply = await send({ to: chosen(), verb: "install", show: checked.result }, checked.warnings);
  if (reply.errors) complain(reply);
  if (!reply.ok) return;
  sessionStorage.setItem("sent", checked.result.zip);
  again.hidden = true;
  if (!checked.warnings?.length) clearVerdict(report);
}

report.addEventListener("jobend", ({ detail: { reply } }) => {
  checked = reply?.ok ? reply : null;
  again.hidden = !checked || sessionStorage.getItem("sent") === checked.result.zip;
  again.textContent = `Send ${checked?.result.name || "the show"}`;
});
again.addEventListener("click", () => once(sendShow));

function refuse(cause) {
  if (isBusy) complain({ ok: false, errors: ["Nothing was sent: another show is being checked."] });
  else showVerdict(report, "Nothing was sent.", "bad", { errors: [cause] });
}

takeShows(refuse, (name, body) => (isBusy ? refuse("") : once(async () => {
  again.hidden = true;
  const reply = await runJob(`api/fleet/check?name=${encodeURIComponent(name)}`, body, report);
  if (reply?.ok) await sendShow();
})));
followJobs(report, ["check"]);

for (const [id, verb, argument] of [["rollback", "rollback"], ["screen-on", "screen", "on"], ["screen-off", "screen", "off"]])
  byId(id).addEventListener("click", () => once(async () => {
    const reply = await send({ to: chosen(), verb, argument });
    if (reply.errors) complain(reply);
  }));
offerAudiences(byId("send-to"));
