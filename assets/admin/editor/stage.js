// The draft's own picture: to arrange zones on, or to try as a visitor would.
import { post } from "../api.js";
import { element } from "../dom.js";
import { liveView } from "../view.js";
import { choose, chosen, pictureState } from "./chosen.js";
import { draft, link, redraw, refresh, watch } from "./draft.js";
import { framesLayer } from "./frames.js";
import { outline, partNamed } from "./outline.js";
import { allow, block, button, hint, say } from "./parts.js";
import { causeOf } from "./problems.js";

const isLive = () => draft.preview.mode === "live";

function advice(inControl) {
  if (draft.preview.behind) return "Drawing the latest change…";
  if (chosen.trying) return inControl ? "Touch it as a visitor would. Escape twice frees the keys."
    : "Tap the picture to try it.";
  if (partNamed(chosen.part)?.kind !== "zone") return "This is the draft. Only you see it.";
  return matchMedia("(pointer: coarse)").matches
    ? "Drag it by its handles." : "Drag it, or use the arrow keys. Shift resizes; Alt is finer.";
}

function whyVeiled() {
  const { problem, loading } = draft.preview;
  if (link.trouble) return `${link.trouble} This picture may be out of date.`;
  if (pictureState() === "coming" || loading) return "Opening the scene…";
  if (problem) return `This scene cannot be shown: ${causeOf({ text: problem })}`;
  return pictureState() === "here"
    ? "" : "The picture is on another scene or language, perhaps for another editor.";
}

async function send(events) {
  const reply = await post("api/draft/input", { body: JSON.stringify({ events }) });
  if (events.some(({ type }) => type === "up" || type === "key")) setTimeout(refresh, 150);
  return reply;
}

/** @returns {HTMLElement} */
export function stage() {
  const canvas = element("canvas", { width: 800, height: 450 });
  const cause = element("p", { role: "status" });
  const takeBack = button("Show my scene", () => choose({}), "small");
  const veil = block("picture-veil", cause, takeBack);
  const picture = block("picture", canvas, framesLayer(), veil);
  const modes = [button("Arrange", () => choose({ trying: false })), button("Try it", () => {
    choose({ trying: isLive() });
    if (chosen.trying) canvas.click();
  })];
  const tip = hint();
  const stills = element("p", { className: "stills hint" });
  const node = block("easel", block("backdrop", picture),
    block("under", tip, block("modes", ...modes)), stills);
  liveView(canvas, { picture: "api/draft/screen.jpg", send });
  canvas.onclick = canvas.onblur = () => setTimeout(redraw);

  watch(() => {
    const { width, height, why } = draft.preview;
    node.hidden = !outline().scenes.length;
    chosen.trying &&= isLive();
    canvas.inert = !chosen.trying;
    picture.style.setProperty("--shape", String(width / height || 16 / 9));
    modes.forEach((mode, i) => { mode.ariaPressed = String(chosen.trying === Boolean(i)); });
    allow(modes[1], isLive());
    say(tip, advice(canvas.matches(".in-control")));
    say(stills, isLive()
      ? "" : `${why} This is a still, drawn some seconds after each change. It cannot be tried by touch.`);
    say(cause, whyVeiled());
    veil.hidden = !cause.textContent;
    takeBack.hidden = Boolean(link.trouble) || pictureState() !== "elsewhere";
  });
  return node;
}
