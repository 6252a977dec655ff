// The frames of the zones, over the picture, to drag and resize by mouse, finger or arrow keys.
// A finger drags only by the chosen frame's handles; from anywhere else it scrolls the page.
import { element } from "../dom.js";
import { choose, chosen, chosenScene, inPicture } from "./chosen.js";
import { attempt, draft, watch } from "./draft.js";
import { SCREEN, dragged, into, linesOf, outOf } from "./geometry.js";
import { deciding, kindOf, numbersOf, outline, placeText, setting, titleOf, valueOf } from "./outline.js";
import { block, icon, say, sync } from "./parts.js";

const HANDLES =
  { nw: [-1, -1], n: [0, -1], ne: [1, -1], e: [1, 0], se: [1, 1], s: [0, 1], sw: [-1, 1], w: [-1, 0] };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SNAP_PIXELS = 6;
const SLOP_PIXELS = 4;

/**
 * Where a zone lies: `box` is in fractions of `frame`, which is the screen or the scene's picture.
 * @type {(zone: import("./outline.js").Part) =>
 *   {zone: import("./outline.js").Part, key: string, box: number[], frame: number[]} | undefined}
 */
export function placeOf(zone) {
  const key = valueOf(zone, "on", chosen.language) ? "on" : "at";
  const box = numbersOf(valueOf(zone, key, chosen.language));
  const frame = key === "at" ? SCREEN : inPicture() && draft.preview.picture;
  return box && frame ? { zone, key, box, frame } : undefined;
}

function position(node, box) {
  ["left", "top", "width", "height"]
    .forEach((side, i) => { node.style[side] = i in box ? `${box[i] * 100}%` : ""; });
}

/** @returns {HTMLElement} */
export function framesLayer() {
  const frames = block("");
  const guides = [block("guide upright"), block("guide level")];
  const readout = element("output", { className: "readout" });
  const layer = block("frames", frames, ...guides, readout);
  let places = [];

  function showGuides(lines = [], frame = SCREEN) {
    guides.forEach((guide, axis) => {
      guide.hidden = lines[axis] === undefined;
      guide.style[axis ? "top" : "left"] = `${(frame[axis] + lines[axis] * frame[axis + 2]) * 100}%`;
    });
  }

  function snapping({ zone, box, frame }, pixels) {
    const others = [SCREEN, ...places.filter((other) => other.zone.name !== zone.name)
      .map((other) => outOf(other.box, other.frame))].map((other) => into(other, frame));
    const lines = [0, 1]
      .map((axis) => (box.length > 2 ? others.flatMap((other) => linesOf(other, axis)) : []));
    return { lines, reach: pixels.map((size) => SNAP_PIXELS / size), grid: box.length > 2 ? 0.005 : 0.001 };
  }

  function makeFrame(place) {
    const tag = element("bdi", { className: "tag" });
    const handles = Object.keys(HANDLES)
      .map((side) => Object.assign(block(`handle ${side}`), { edges: HANDLES[side] }));
    const node = element("div", { role: "button", ariaRoleDescription: "movable frame" },
      tag, ...handles, block("handle mover", icon("move")));
    let moved; // where the person has put it, until the draft says so too
    let began;
    let unanswered = 0;
    const draw = () => position(node, outOf(moved ?? place.box, place.frame));
    const put = (box) => {
      began ??= draft.revision;
      moved = box;
      say(readout, placeText(box));
      draw();
    };

    async function finish(keep = true) {
      if (began === undefined) return;
      const [{ zone, key }, revision, text] = [place, began, placeText(moved)];
      began = undefined;
      showGuides();
      say(readout, "");
      unanswered++;
      const edits = [setting(zone, deciding(zone, key, chosen.language), text)];
      if (keep) await attempt({ label: `Place ${titleOf(zone)}`, edits, revision, typed: () => text });
      if (!--unanswered && began === undefined) moved = undefined;
      draw();
    }

    node.onclick = () => choose({ part: place.zone.name });
    node.onpointerdown = (down) => {
      const handle = down.target.closest(".handle");
      if (down.button || !down.isPrimary || (down.pointerType === "touch" && !handle)) return;
      const { width, height } = layer.getBoundingClientRect();
      const pixels = [width * place.frame[2], height * place.frame[3]];
      const [from, snap] = [moved ?? place.box, snapping(place, pixels)];
      node.setPointerCapture(down.pointerId);
      node.onpointermove = (event) => {
        const by = [event.clientX - down.clientX, event.clientY - down.clientY];
        if (event.pointerId !== down.pointerId || (began === undefined && Math.hypot(...by) < SLOP_PIXELS))
          return;
        const result = dragged(from, by.map((n, axis) => n / pixels[axis]), handle?.edges ?? null,
          event.altKey ? undefined : snap);
        showGuides(result.guides, place.frame);
        put(result.box);
      };
      node.onpointerup = node.onpointercancel = (event) => {
        if (event.pointerId !== down.pointerId) return;
        node.onpointermove = null;
        finish(event.type === "pointerup");
      };
      node.onclick();
    };
    node.onkeydown = (event) => {
      if (["Enter", " ", ...Object.keys(ARROWS)].includes(event.key)) {
        event.preventDefault();
        node.onclick();
      }
      if (event.key === "Escape") {
        node.onpointermove = null;
        finish(false);
      }
      const by = ARROWS[event.key]?.map((n) => n * (event.altKey ? 0.001 : 0.01));
      const edges = event.shiftKey && place.box.length > 2 ? [1, 1] : null;
      if (by) put(dragged(moved ?? place.box, by, edges).box);
    };
    node.onkeyup = (event) => event.key in ARROWS && finish();
    node.onblur = () => finish();

    function update(fresh) {
      const { zone, box } = place = fresh;
      const current = zone.name === chosen.part;
      node.className = `frame${box.length > 2 ? "" : " pin"}${zone.owner.name === null ? " shared" : ""}`;
      node.tabIndex = current ? 0 : -1;
      // The smaller lies on top, so that each can be reached.
      const [, , width = 0, height = 0] = outOf(box, place.frame);
      node.style.zIndex = Math.round(Math.max(1 - width * height, 0) * 500) * 2 + Number(current);
      node.ariaCurrent = current ? "true" : null;
      node.ariaLabel = `${zone.name}, ${kindOf(zone)}, at ${placeText(box)}`;
      say(tag, zone.name);
      draw();
    }
    return { node, update };
  }

  showGuides();
  layer.onclick = (event) => { if (event.target === layer) choose({ part: chosen.scene }); };
  watch(() => {
    layer.hidden = chosen.trying;
    places = [...chosenScene()?.zones ?? [], ...outline().show.zones].map(placeOf).filter(Boolean);
    sync(frames, places, ({ zone }) => zone.name, makeFrame);
  });
  return layer;
}
