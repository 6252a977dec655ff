// Sending one order, after a question that says how far it reaches.
import { patience, pause, post, randomId } from "../api.js";
import { ask } from "../dom.js";
import { follow } from "./orders.js";
import { refresh } from "./state.js";
import { audienceName, isolate, some } from "./words.js";

const TRIES = 5;
const WARNINGS_QUOTED = 3;
const NOT_SENT = { ok: false, errors: ["Nothing was sent, as vitrine fleet does not answer."] };
const UNSURE = { ok: false, errors: ["No answer came. If it was sent, it is listed under Sent once the connection is back."] };

const they = (count, one, many) => `${count.toLocaleString("en-GB")} ${count === 1 ? one : many}`;

// The question, its button, and what becomes of a screen that is away.
function wordsFor({ verb, argument, show }, { what, secret }, whom) {
  const held = "A screen gets this if it is back within a day of leaving.";
  if (verb === "install")
    return [`Send ${isolate(show.name || "the show")} to ${whom}?`, "Send it",
      "A screen gets this when it is back."];
  if (verb === "rollback") return [`Roll ${whom} back to the show before?`, "Roll back", held];
  if (verb === "screen")
    return [`Switch ${whom} ${argument}, until the opening hours next do?`, `Switch ${argument}`,
      "A screen gets this only if it is back within ten minutes."];
  return [`Send these settings to ${whom}?\n\n${what}`, "Send them",
    secret ? "A secret is never left with the broker, so an offline screen misses this." : held];
}

function question(order, reach, warnings) {
  const { screens, away, behind, ungrouped } = reach;
  const [asking, label, later] = wordsFor(order, reach, audienceName(order.to));
  const text = [asking, "", `It reaches ${some(screens)}.`,
    ungrouped && `It may also reach ${some(ungrouped)} whose release does not report groups.`,
    away && `${they(away, "is", "are")} offline. ${later}`,
    order.verb === "install" && !order.to.startsWith("unit/") && "Screens that are added later get it too.",
    order.verb === "install" && "Screens fetch it from vitrine fleet, so while that is not running they keep the show that they have.",
    order.verb === "rollback" && behind
      && `${they(behind, "has", "have")} not installed the last show that was sent, and would go back one show further.`,
    warnings.length && `\nThe check gave ${some(warnings.length, "warning")}:`,
    ...warnings.slice(0, WARNINGS_QUOTED), warnings.length > WARNINGS_QUOTED && "…"];
  return [text.filter((line) => typeof line === "string").join("\n"), label];
}

/**
 * Gives the reply; one that is not ok has no errors if the person thought better of it.
 * @type {(order: {to: string, verb: string, argument?: string, show?: any}, warnings?: string[]) =>
 *   Promise<import("../api.js").Reply>}
 */
export async function send(order, warnings = []) {
  const reach = await post("api/fleet/reach", { body: JSON.stringify(order), signal: patience() });
  if (!reach.ok) return reach.lost ? NOT_SENT : reach;
  const [text, label] = question(order, reach.result, warnings);
  if (!await ask(text, label)) return { ok: false };
  const id = randomId();
  const body = JSON.stringify({ ...order, id, screens: reach.result.screens });
  follow(id);
  for (let tries = 0; tries < TRIES; tries++) {
    const reply = await post("api/fleet/order", { body, signal: patience() });
    if (reply.conflict) return send(order, warnings);
    if (!reply.lost) return refresh().then(() => reply);
    await pause(1000);
  }
  return UNSURE;
}
