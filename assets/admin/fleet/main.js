// The fleet page: its heading, and what is wrong with the page's own view of the screens.
import { byId, fill, message } from "../dom.js";
import { requireLogin } from "../login.js";
import "../tabs.js";
import "./screens.js";
import "./send.js";
import { fleet, onNews } from "./state.js";
import { HEALTHS, some } from "./words.js";

function verdict() {
  if (fleet.link === "unanswered") return ["bad", "No answer"];
  if (fleet.link === "unlinked" && fleet.link_trouble) return ["bad", "No broker"];
  if (fleet.link !== "linked") return ["faint", "Connecting"];
  const tones = [...fleet.units.values()].map(({ health }) => HEALTHS[health].tone);
  const ailing = tones.filter((tone) => tone === "bad" || tone === "warn").length;
  if (ailing) return [tones.includes("bad") ? "bad" : "warn", `${ailing} need${ailing === 1 ? "s" : ""} attention`];
  if (tones.includes("faint")) return ["faint", "Listening"];
  return tones.length ? ["good", "All is well"] : ["faint", "Connected"];
}

function alarm() {
  if (fleet.link === "unanswered") return "vitrine fleet does not answer, so nothing is known of the screens now.";
  return fleet.link === "unlinked" && fleet.link_trouble
    ? `Nothing is known of the screens now, without the broker: ${fleet.link_trouble}` : "";
}

onNews(() => {
  const [tone, text] = verdict();
  byId("health").dataset.tone = tone;
  fill(byId("health"), text, () => [text]);
  fill(byId("count"), fleet.units.size, () => [some(fleet.units.size)]);
  fill(byId("title"), fleet.broker, () => [fleet.broker && `Broker: ${fleet.broker}`]);
  document.title = `${text} · Vitrine`;
  fill(byId("alarms"), [alarm(), fleet.problems], () => [
    ...alarm() ? [message(alarm(), "bad")] : [], ...fleet.problems.map((each) => message(each, "warn"))]);
});

requireLogin("The fleet page's password");
