// Thumbnails. Only those in view are asked for, and one is dropped as soon as it may be out of date.
import { patience, pause, post, request, session, whileWatched } from "../api.js";
import { element } from "../dom.js";

/** @typedef {import("./state.js").Unit} Unit */

const EVERY_MILLISECONDS = 1000;
const SOON_MILLISECONDS = 200;
const frames = new Map(); // by node
const inView = new Set();
let cameIntoView = 0;

function clear(frame) {
  if (frame.image) URL.revokeObjectURL(frame.image.src);
  frame.image?.remove();
  frame.image = frame.sum = null;
}

const observer = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    const frame = frames.get(target);
    if (!frame) continue;
    inView[isIntersecting ? "add" : "delete"](frame);
    if (isIntersecting) cameIntoView = Date.now();
    else clear(frame);
  }
}, { rootMargin: "150px" });

async function fetchPicture(frame, sum) {
  const blob = await request(`api/fleet/picture?name=${encodeURIComponent(frame.name)}`, { signal: patience() })
    .then((response) => (response.ok ? response.blob() : null)).catch(() => null);
  const image = blob && element("img", { alt: "", src: URL.createObjectURL(blob) });
  const isWhole = await image?.decode().then(() => true, () => false);
  clear(frame);
  Object.assign(frame, { image, sum: blob && sum });
  if (!frame.isLit || !inView.has(frame)) clear(frame);
  else if (isWhole) frame.node.append(image);
}

whileWatched(async () => {
  const watched = [...inView].filter(({ isLit }) => isLit);
  if (!watched.length) return pause(100);
  const { result: sums = [] } = await post("api/fleet/look",
    { body: JSON.stringify(watched.map(({ name }) => name)), signal: patience() });
  await Promise.all(watched.map((frame, index) =>
    (!sums[index] ? clear(frame) : sums[index] !== frame.sum && fetchPicture(frame, sums[index]))));
  const due = Date.now() + EVERY_MILLISECONDS;
  do await pause(SOON_MILLISECONDS);
  while (Date.now() < due && Date.now() - cameIntoView > EVERY_MILLISECONDS);
});

const clearUnseen = () => (document.hidden || !session.token) && inView.forEach(clear);
document.addEventListener("visibilitychange", clearUnseen);
addEventListener("session", clearUnseen);

/** @type {(name: string) => {node: HTMLElement, show: (unit: Unit) => void, remove: () => void}} */
export function makePicture(name) {
  const note = element("span");
  const node = element("div", { className: "thumbnail" }, note);
  const frame = { name, node, isLit: false, image: null, sum: null };
  frames.set(node, frame);
  observer.observe(node);
  return {
    node,
    show({ screen_on: isOn, health }) {
      frame.isLit = isOn && health !== "frozen";
      note.textContent = isOn === false ? "The screen is off" : "No picture";
      if (!frame.isLit) clear(frame);
    },
    remove() {
      observer.unobserve(node);
      frames.delete(node);
      inView.delete(frame);
      clear(frame);
    },
  };
}
