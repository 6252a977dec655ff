// Putting the draft before visitors, and taking it back.
import { get } from "../api.js";
import { ask, element } from "../dom.js";
import { counted } from "../facts.js";
import { clearVerdict, followJobs, runJob } from "../jobs.js";
import { settleConflict } from "./conflicts.js";
import { answers, dialog } from "./dialogs.js";
import { draft, link, redraw, refresh, settled, stamp, watch } from "./draft.js";
import { outline } from "./outline.js";
import { block, button, hint, tool } from "./parts.js";
import { errors, listProblems } from "./problems.js";

const report = block("");

/** Whether a publish or a rollback from this page is under way. */
export let publishing = false;

async function run(verb, body) {
  publishing = true;
  redraw();
  await runJob(`api/draft/${verb}`, body, report);
  publishing = false;
  await refresh();
}

const problemList = (problems, done) =>
  listProblems(element("ul", { className: "problem-list" }), problems, done);

const explain = (title, text, problems = []) =>
  dialog(title, (done) => [element("p", {}, text), problemList(problems, done)]);

/** @type {() => Promise<unknown>} It asks first, or says why it cannot. */
export async function publish() {
  await settled();
  await refresh();
  if (publishing) return;
  if (link.held.size || link.typing.size)
    return explain("Not yet",
      "One of your changes is not in the draft yet. Let it finish, apply it or drop it first.");
  if (draft.conflict) return settleConflict();
  if (!outline().scenes.length) return explain("Nothing to publish", "Add a scene first.");
  if (errors().length)
    return explain("The draft cannot be published yet",
      `Put ${counted(errors().length, "error")} right first.`, errors());
  if (!draft.changed) return explain("Nothing to publish", "The draft is the same as the published show.");
  const body = stamp();
  const { to, lasts } = draft.publish;
  const sure = await dialog("Publish the draft?", (done) => [
    element("p", {}, to === "unit" ? "It is checked, and then plays on this screen for visitors to see."
      : "It is checked, and then written to the show's folder. A screen that plays it follows at once."),
    lasts ? hint("It stays after a restart. Roll back brings back the show before it.")
      : element("p", { className: "complaint" },
        "It will be gone at the next start, when this screen returns to the show " +
        "that it was started with. Download the draft to keep it."),
    draft.problems.length && element("h4", {}, counted(draft.problems.length, "warning")),
    problemList(draft.problems, done),
    answers(done, Object.assign(button("Publish", () => done(true), "primary"), { autofocus: true })),
  ]);
  if (sure) await run("publish", body);
}

/** @type {() => Promise<void>} */
export async function rollBack() {
  const onUnit = draft.publish.to === "unit";
  const title = onUnit && (await get("api/status"))?.previous_title;
  const question = onUnit
    ? `Roll back? Visitors will see the show before this one${title ? `, “${title}”` : ""}.`
    : "Roll back? The folder will be as it was before it was last published or rolled back.";
  if (await ask(question + (draft.changed ? " Your draft is kept." : ""), "Roll back"))
    await run("rollback", stamp());
}

/** @returns {HTMLElement} How the last publish or rollback went, until the draft moves on. */
export function publishReport() {
  const node = block("notice report", report, tool("close", "Dismiss", () => clearVerdict(report)));
  let about; // the revision
  node.addEventListener("jobend", async () => {
    about = undefined;
    await refresh();
    about = draft.revision;
  });
  watch(() => { if (about !== undefined && about !== draft.revision) clearVerdict(report); });
  followJobs(report, ["publish", "rollback"]);
  return node;
}
