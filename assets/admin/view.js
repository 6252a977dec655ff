// The live view: pictures from the unit, and mouse, touch and keys back to it.
import { command, pause, request, whileWatched } from "./api.js";
import { byId } from "./dom.js";

const KEYS = {
  ArrowLeft: "Left", ArrowRight: "Right", ArrowUp: "Up", ArrowDown: "Down", PageUp: "Prior",
  PageDown: "Next", Home: "Home", End: "End", Enter: "Return", Backspace: "BackSpace",
  " ": "space", Tab: "Tab",
};
const MOST_EVENTS = 200;
const canvas = byId("screen");
const fingers = Array(10).fill(null); // the browser's pointer ids
let frame = -1;
let mouseHeld = false;
let waiting = [];
let sending = false;
let keysAreOurs = false; // only after a click, so that Tab can pass the view by

whileWatched(async () => {
  const response = await request(`api/screen.jpg?after=${frame}`);
  if (!response.ok) return pause(1000);
  if (response.status !== 200) return;
  frame = Number(response.headers.get("Vitrine-Frame"));
  const picture = await createImageBitmap(await response.blob());
  canvas.width = picture.width;
  canvas.height = picture.height;
  canvas.style.setProperty("--aspect", picture.width / picture.height);
  canvas.getContext("2d").drawImage(picture, 0, 0);
  picture.close();
});
addEventListener("session", () => { frame = -1; });

// One request at a time keeps events in order; on a slow network they gather into batches.
async function send(...events) {
  waiting.push(...events);
  if (sending) return;
  sending = true;
  do {
    const reply = await command({ verb: "input", events: waiting.splice(0, MOST_EVENTS) });
    if (!reply.ok) waiting = [];
  } while (waiting.length);
  sending = false;
}

function place(event) {
  const box = canvas.getBoundingClientRect();
  return { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
}

function pass(type, event) {
  const ends = type === "up" || type === "cancel";
  if (event.pointerType === "mouse") {
    if (type === "down" && event.button !== 0) return;
    if (type === "move" && !mouseHeld) type = "hover";
    mouseHeld = type === "down" || (mouseHeld && !ends);
    send({ type, ...place(event) });
    return;
  }
  const finger = fingers.indexOf(type === "down" ? null : event.pointerId);
  if (finger < 0) return;
  fingers[finger] = ends ? null : event.pointerId;
  send({ type, finger, ...place(event) });
}

for (const type of ["down", "move", "up", "cancel"])
  canvas.addEventListener(`pointer${type}`, (event) => pass(type, event));
canvas.addEventListener("pointerleave", (event) => pass("cancel", event));
canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  keysAreOurs = true;
});
canvas.addEventListener("blur", () => { keysAreOurs = false; });

canvas.addEventListener("wheel", (event) => {
  if (!keysAreOurs) return;
  event.preventDefault();
  send({ type: "wheel", notches: event.deltaY / (event.deltaMode ? 3 : 100), ...place(event) });
}, { passive: false });

canvas.addEventListener("keydown", (event) => {
  if (event.key === "Escape") canvas.blur();
  if (!KEYS[event.key] || (event.key === "Tab" && !keysAreOurs)) return;
  event.preventDefault();
  send({ type: "key", key: KEYS[event.key], shift: event.shiftKey });
});

// The unit lets go of a finger that it has not heard of for a few seconds.
setInterval(() => {
  if (mouseHeld || fingers.some((id) => id !== null)) send();
}, 1000);
