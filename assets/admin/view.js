// A live view: pictures from a player, and mouse, touch and keys back to it. Until someone takes
// control, by a click, a tap or Enter, fingers, the wheel and keys belong to the page.
import { patience, pause, request, whileWatched } from "./api.js";
import { element } from "./dom.js";

const KEYS = {
  ArrowLeft: "Left", ArrowRight: "Right", ArrowUp: "Up", ArrowDown: "Down", PageUp: "Prior",
  PageDown: "Next", Home: "Home", End: "End", Enter: "Return", Backspace: "BackSpace",
  Delete: "Delete", Tab: "Tab", Escape: "Escape",
};
const MOST_EVENTS = 200;
const TWICE_MILLISECONDS = 1000;

// As xkbcommon names it.
function keyName({ key, ctrlKey, metaKey, altKey }) {
  if (metaKey || ctrlKey !== altKey) return null; // both at once are AltGr
  return [...key].length === 1 ? `U${key.codePointAt(0).toString(16).padStart(4, "0")}` : KEYS[key];
}

function showPictures(canvas, path) {
  let frame = -1;
  addEventListener("session", () => { frame = -1; });
  whileWatched(async () => {
    const response = await request(`${path}?after=${frame}`, { signal: patience(20000) });
    if (!response.ok) return pause(1000);
    if (response.status !== 200) return;
    const picture = await createImageBitmap(await response.blob());
    frame = Number(response.headers.get("Vitrine-Frame"));
    canvas.width = picture.width;
    canvas.height = picture.height;
    canvas.style.setProperty("--aspect", picture.width / picture.height);
    canvas.getContext("2d").drawImage(picture, 0, 0);
    picture.close();
    canvas.dispatchEvent(new Event("picture"));
  }, canvas);
}

// One request at a time keeps events in order; on a slow network they gather into batches.
function inOrder(send) {
  let waiting = [];
  let sending = false;
  return async (...events) => {
    waiting.push(...events);
    if (sending) return;
    sending = true;
    do {
      const reply = await send(waiting.splice(0, MOST_EVENTS));
      if (reply?.ok === false) waiting = [];
    } while (waiting.length);
    sending = false;
  };
}

function place(canvas, { clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
}

function passPointers(canvas, send, inControl) {
  const fingers = Array(10).fill(null); // the browser's pointer ids
  let mouseHeld = false;
  let hovering = false;
  function pass(type, event) {
    const ends = type === "up" || type === "cancel";
    if (event.pointerType === "mouse") {
      if (type === "down" ? event.button !== 0 : !inControl() && !mouseHeld && !hovering) return;
      if (type === "move" && !mouseHeld) type = inControl() ? "hover" : "cancel";
      mouseHeld = type === "down" || (mouseHeld && !ends);
      hovering = type !== "cancel";
      send({ type, ...place(canvas, event) });
      return;
    }
    const finger = fingers.indexOf(type === "down" ? null : event.pointerId);
    if (finger < 0 || (type === "down" && !inControl())) return;
    fingers[finger] = ends ? null : event.pointerId;
    send({ type, finger, ...place(canvas, event) });
  }
  for (const type of ["down", "move", "up", "cancel"])
    canvas.addEventListener(`pointer${type}`, (event) => pass(type, event));
  canvas.addEventListener("pointerleave", (event) => pass("cancel", event));
  canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
  // The player lets go of a finger that it has not heard of for a few seconds.
  setInterval(() => {
    if (mouseHeld || fingers.some((id) => id !== null)) send();
  }, 1000);
}

/**
 * `picture` is the JPEG's path, and `send` posts input. The canvas gets --aspect, the class
 * "in-control" while it is, and a "picture" event for each one drawn. Put `control` near it: it
 * says who has control and how to leave, with a button for both.
 * @type {(canvas: HTMLCanvasElement, ends: {picture: string, send: (events: object[]) => any})
 *   => {control: HTMLElement, release: () => void}}
 */
export function liveView(canvas, { picture, send: post }) {
  const send = inOrder(post);
  const inControl = () => canvas.classList.contains("in-control");
  const button = element("button", { type: "button", onclick: () => setControl(!inControl()) });
  const hint = element("p", { className: "hint", role: "status" });
  let escapedAt = -Infinity;

  function setControl(taken) {
    canvas.classList.toggle("in-control", taken);
    button.textContent = taken ? "Let go" : "Take control";
    hint.textContent = taken ? "Touches and keys go to the show. Escape twice lets go." : "";
    escapedAt = -Infinity;
    if (taken) canvas.focus({ preventScroll: true });
  }

  canvas.classList.add("live-view");
  canvas.tabIndex = 0;
  canvas.setAttribute("role", "application");
  canvas.ariaLabel = "Live view. Enter takes control of the show, and Escape twice lets go.";
  setControl(false);
  showPictures(canvas, picture);
  passPointers(canvas, send, inControl);
  canvas.addEventListener("click", () => setControl(true));
  canvas.addEventListener("blur", () => setControl(false));
  // A finger that scrolls the page from elsewhere takes no focus, but has left all the same.
  addEventListener("pointerdown", ({ target }) => {
    if (inControl() && target !== canvas && target !== button) setControl(false);
  });
  button.addEventListener("mousedown", (event) => event.preventDefault()); // that would be a blur

  canvas.addEventListener("wheel", (event) => {
    if (!inControl()) return;
    event.preventDefault();
    send({ type: "wheel", notches: event.deltaY / (event.deltaMode ? 3 : 100), ...place(canvas, event) });
  }, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    const key = keyName(event);
    if (!key || (!inControl() && key !== "Return")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!inControl()) return setControl(true);
    if (key === "Escape" && event.timeStamp - escapedAt < TWICE_MILLISECONDS) return setControl(false);
    escapedAt = key === "Escape" ? event.timeStamp : -Infinity;
    send({ type: "key", key, shift: event.shiftKey });
  });

  return {
    control: element("div", { className: "view-control" }, button, hint),
    release: () => setControl(false),
  };
}
