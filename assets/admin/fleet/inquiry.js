// Putting a question to screens, and gathering their replies.
import { get, patience, pause, post } from "../api.js";
import { explain } from "./words.js";

/**
 * @typedef {{replies: Map<string, any>, lacking: Map<string, string>, failure?: string,
 *   isOver: boolean}} Gathered `lacking` says why, for each screen with no reply. A reply is the
 *   screen's own, and may have any shape.
 */

const QUIET_MILLISECONDS = 15000;

/**
 * Calls `show` as replies come, and at last with `isOver`; never once `signal` is aborted.
 * @type {(question: {to: string, verb: string, argument?: string}, signal: AbortSignal,
 *   show: (gathered: Gathered) => void) => Promise<void>}
 */
export async function inquire(question, signal, show) {
  const { ok, lost, errors, result } = await post("api/fleet/ask", { body: JSON.stringify(question), signal: patience() });
  const waiting = new Set(result?.asked);
  /** @type {Gathered} */
  const gathered = {
    replies: new Map(), isOver: false, failure: ok ? null : lost ? "vitrine fleet does not answer." : errors.join(" "),
    lacking: new Map([...ok ? result.absent.map((name) => [name, "offline"]) : [],
      ...[...waiting].map((name) => [name, "no answer"])]),
  };
  for (let first = 0, heardAt = Date.now(), answers = []; !signal.aborted && !gathered.isOver;) {
    await pause(answers.length ? 0 : 200); // they come a megabyte at a time, so more may be waiting
    answers = ok && await get(`api/fleet/answers?id=${result.id}&first=${first}`) || [];
    for (const { name, text, cause } of answers) {
      waiting.delete(name);
      if (text) gathered.replies.set(name, JSON.parse(text));
      if (text) gathered.lacking.delete(name);
      else gathered.lacking.set(name, explain(cause));
      heardAt = Date.now();
      first++;
    }
    gathered.isOver = !waiting.size || Date.now() - heardAt > QUIET_MILLISECONDS;
    if (!signal.aborted && (answers.length || gathered.isOver)) show(gathered);
  }
}
