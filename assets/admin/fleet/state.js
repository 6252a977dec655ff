// What the page knows of the fleet. The server sends only what has changed; the window gets the
// event "fleet" at each answer, and at each that fails to come.
import { get, pause, session, whileWatched } from "../api.js";

/**
 * @typedef {{name: string, health: string, groups?: string[], heard?: number, state?: string,
 *   title?: string, scene?: string, screen_on?: boolean, installing?: boolean, problems?: string[],
 *   problem_count?: number}} Unit Only the first four are there unless its status is current.
 * @typedef {{id: string, to: string, verb: string, what?: string, issued: number, until?: number,
 *   standing?: boolean, secret?: boolean, failure?: string, edition: number,
 *   counts: Record<string, number>}} Order
 */

const EVERY_MILLISECONDS = 1000;
const CURRENT_MILLISECONDS = 5000;

export const fleet = {
  /** @type {Map<string, Unit>} */
  units: new Map(),
  revision: 0, // of the units
  /** @type {Order[]} */
  orders: [],
  /** @type {"asking" | "unanswered" | "unlinked" | "linked"} */
  link: "asking",
  broker: "", link_trouble: "", depot: "", problems: [],
};

let edition = "";
let answeredAt = 0;
let askings = 0;

function doubt(link) {
  for (const { name, groups } of fleet.units.values()) fleet.units.set(name, { name, groups, health: "unknown" });
  Object.assign(fleet, { link, revision: 0, problems: [], depot: "" });
  dispatchEvent(new Event("fleet"));
}

/** @type {() => Promise<void>} */
export async function refresh() {
  const asking = ++askings;
  const news = await get(`api/fleet?after=${fleet.revision}&edition=${edition}`);
  if (asking !== askings) return;
  if (!news) return doubt(session.token ? "unanswered" : "asking");
  const { whole, units, linked, edition: latest, ...rest } = news;
  if (whole) fleet.units.clear();
  for (const unit of units) fleet.units.set(unit.name, unit);
  Object.assign(fleet, { depot: "" }, rest, { link: linked ? "linked" : "unlinked" });
  edition = latest;
  answeredAt = Date.now();
  dispatchEvent(new Event("fleet"));
}

/** @type {(show: () => void) => void} */
export const onNews = (show) => addEventListener("fleet", show);

whileWatched(async () => {
  if (fleet.link === "linked" && Date.now() - answeredAt > CURRENT_MILLISECONDS) doubt("asking");
  await refresh();
  await pause(EVERY_MILLISECONDS);
});
