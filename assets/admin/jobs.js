// Work that outlives its request (web/jobs.h): sending it, and telling truly how it stands.
import { get, patience, pause, post, randomId, session, upload, whileWatched } from "./api.js";
import { element, fill, message } from "./dom.js";

/** @typedef {import("./api.js").Reply} Reply */

const NEWS_SECONDS = 300;
const UNSETTLED = "unsettled-job";
const NEVER_ARRIVED = { ok: false, errors: ["Not all of it arrived: the connection dropped, or a file could not be read."] };

/**
 * For each kind, what is said while it runs, when it is done, when it failed, and when nobody can
 * tell. A page may add kinds.
 * @type {Record<string, (name: string) => string[]>}
 */
export const WORDS = {
  install: (name) => [`Checking ${name || "the show"}…`, `${name || "The show"} was installed.`,
    `${name || "The show"} was not installed. Nothing has changed.`,
    `It is not known whether ${name || "the show"} was installed.`],
  rollback: (name) => ["Rolling back…", `Rolled back to ${name || "the show before"}.`,
    "Nothing was rolled back.", "It is not known whether the show was rolled back."],
  publish: () => ["Publishing…", "The draft was published.", "The draft was not published.",
    "It is not known whether the draft was published."],
};
const wordsFor = ({ kind, name }) => WORDS[kind]?.(name)
  ?? ["Working…", "Done.", "It was not done.", "It is not known whether it was done."];

const login = () => session.token?.slice(0, 8); // enough to tell it from the next
const followed = new Set(); // the containers whose job is being followed
const told = new Set(); // the ids of the jobs whose end has been shown

/**
 * Shows a verdict; with no `tone`, that work goes on.
 * @type {(container: HTMLElement, text: string, tone?: string, reply?: Partial<Reply>,
 *   secondsAgo?: number) => void}
 */
export function report(container, text, tone = "", reply = {}, secondsAgo = 0) {
  const { errors = [], warnings = [] } = reply;
  container.classList.add("job");
  container.setAttribute("role", "status");
  container.dataset.tone = tone;
  fill(container, [text, tone, reply, tone && Date.now()], () => {
    const time = new Date(Date.now() - secondsAgo * 1000).toLocaleTimeString([], { timeStyle: "short" });
    return [element("p", { className: "verdict" }, text, " ", tone ? element("time", {}, time) : ""),
      tone ? element("ul", { className: "messages" }, ...errors.map((each) => message(each, "bad")),
        ...warnings.map((each) => message(each, "warn"))) : element("progress", { ariaLabel: text })];
  });
}

/** @type {(container: HTMLElement) => boolean} Whether it shows work that goes on. */
export const isFollowing = (container) => followed.has(container);

/** @type {(container: HTMLElement) => void} Takes away a verdict, but not work that goes on. */
export function clearVerdict(container) {
  if (!followed.has(container)) fill(container, null, () => []);
}

function conclude(container, job, reply) {
  const [, done, failed, unknown] = wordsFor(job);
  const isKnown = reply && !reply.unreachable;
  const [text, tone] = !isKnown ? [unknown, "warn"] : !reply.ok ? [failed, "bad"]
    : [done, reply.warnings?.length ? "warn" : "good"];
  report(container, text, tone, reply ?? {}, job.seconds_ago);
  told.add(job.id);
  if (JSON.parse(sessionStorage.getItem(UNSETTLED))?.id === job.id) sessionStorage.removeItem(UNSETTLED);
  followed.delete(container);
  container.dispatchEvent(new CustomEvent("jobend", { bubbles: true, detail: { ...job, reply } }));
  return isKnown ? reply : null;
}

// Asking withdraws a job that has not arrived, so that "it was not done" stays true. That holds
// only for the process that it was sent to, which is so while the login is the same.
async function follow(container, job) {
  followed.add(container);
  for (let wait = 100; ; wait = Math.min(wait * 1.5, 1000)) {
    const { ok, result } = session.token
      ? await post(`api/jobs/settle?job=${encodeURIComponent(job.id)}`, { signal: patience() })
      : { ok: false, result: null };
    if (result?.withdrawn)
      return conclude(container, job, job.login === login() ? NEVER_ARRIVED : null);
    if (result?.reply) return conclude(container, { ...job, ...result }, result.reply);
    report(container, ok ? wordsFor({ ...job, ...result })[0] : "No answer. Waiting to learn how it went…");
    await pause(wait);
  }
}

const holdPage = (event) => event.preventDefault();

/**
 * Posts `body` as a new job, follows it through dropped connections, and shows how it stands in
 * `container`, which sends a bubbling "jobend" at last. The path ends with the job's kind, and may
 * have a `name` in its query. Gives the reply, or null if nobody can tell.
 * @type {(path: string, body: Blob | string | object, container: HTMLElement) => Promise<Reply | null>}
 */
export async function runJob(path, body, container) {
  const address = new URL(path, location.href);
  const job = { id: randomId(), kind: address.pathname.split("/").pop(),
    name: address.searchParams.get("name") ?? "", login: login() };
  address.searchParams.set("job", job.id);
  followed.add(container);
  sessionStorage.setItem(UNSETTLED, JSON.stringify(job));
  const isFile = body instanceof Blob;
  report(container, isFile ? `Sending ${job.name || "the show"}…` : wordsFor(job)[0]);
  if (isFile) addEventListener("beforeunload", holdPage);
  const reply = await upload(address.href, isFile || typeof body === "string" ? body : JSON.stringify(body),
    (sent) => isFile && container.querySelector("progress")?.setAttribute("value", String(sent)));
  removeEventListener("beforeunload", holdPage);
  return reply.ok || reply.lost ? follow(container, job) : conclude(container, job, reply);
}

/**
 * Shows in `container` the jobs of these kinds that began before a reload, or in another browser.
 * The container must already have its parent.
 * @type {(container: HTMLElement, kinds: string[]) => void}
 */
export function followJobs(container, kinds) {
  container.classList.add("job");
  whileWatched(async () => {
    const jobs = await get("api/jobs") ?? [];
    const job = [...jobs, JSON.parse(sessionStorage.getItem(UNSETTLED))]
      .findLast((each) => kinds.includes(each?.kind));
    const isNews = job && !told.has(job.id) && !(job.seconds_ago > NEWS_SECONDS);
    if (isNews && !followed.has(container)) await follow(container, job);
    await pause(2000);
  }, container.parentElement);
}
