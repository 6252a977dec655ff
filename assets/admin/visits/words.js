// Numbers, lengths of time and dates, as the visits' charts and tables write them.
import { UNDATED } from "./rows.js";

/** @type {(count: number) => string} */
export const figure = (count) => count.toLocaleString("en-GB");

/** @type {(seconds: number) => string} */
export function length(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 600) return `${Math.floor(seconds / 60)} min${seconds % 60 ? ` ${seconds % 60} s` : ""}`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 600) return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
  return `${figure(Math.round(minutes / 60))} h`;
}

// The unit has placed each count in its own day already, so the browser's zone must not move it.
const written = (date, parts) => new Date(date).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });

/** @type {(date: string) => string} */
export const dayName = (date) => written(date, { weekday: "short", day: "numeric", month: "short" });

/** @type {(month: string) => string} */
export const monthName = (month) =>
  (month === UNDATED ? "No date" : written(`${month}-01`, { month: "long", year: "numeric" }));
