// The page's timers run on a clock of ours: fast while it settles, and never during a picture.
// A chain is a timer with all those that it has set, and they in turn.

const LONGEST_DELAY = 3000, SLOW = 1000, IDLE = 1200, PATIENCE = 8000, REAL_PATIENCE = 4000;
const FRAME = 1000 / 60, CANVAS_FRAME = 100, MOST_CANVAS_FRAMES = 30, MOST_ROUNDS = 10;
const real = {
  frame: requestAnimationFrame.bind(window),
  timeout: setTimeout.bind(window),
  now: performance.now.bind(performance),
  scroll: scrollTo.bind(window),
  Date,
};
/**
 * @typedef {{runs: number, drawings: number, changedAt: number, slow: Set<string>, endless?: boolean}} Chain
 * @typedef {{action: TimerHandler, delay: number, values: unknown[], kind: "once" | "again" | "frame",
 *            chain: Chain, due: number}} Timer
 */
/** @type {Map<number, Timer>} */
const timers = new Map();
/** @type {Set<(records: any[]) => void>} Each is given the page's mutations. */
const listeners = new Set();
/** @type {Set<Document | ShadowRoot>} */
const trees = new Set();
let clock = 0, lastTimer = 0, running = null, changed = false, drew = false;

performance.now = () => real.now() + clock;
window.Date = new Proxy(Date, {
  construct: (original, values, target) =>
    Reflect.construct(original, values.length ? values : [real.Date.now() + Math.floor(clock)], target),
  get: (original, key) => key === "now" ? () => original.now() + Math.floor(clock) : original[key],
});

/** @param {TimerHandler} action @param {number} delay @param {unknown[]} values @param {Timer["kind"]} kind */
function addTimer(action, delay, values, kind) {
  const chain = running ?? {runs: 0, drawings: 0, changedAt: 0, slow: new Set()};
  delay = kind === "frame" ? chain.drawings ? CANVAS_FRAME : FRAME : Math.max(+delay || 0, 4);
  timers.set(++lastTimer, {action, delay, values, kind, chain, due: clock + delay});
  return lastTimer;
}

window.setTimeout = (action, delay, ...values) => addTimer(action, delay, values, "once");
window.setInterval = (action, delay, ...values) => addTimer(action, delay, values, "again");
window.requestAnimationFrame = action => addTimer(action, 0, [], "frame");
window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = id => {
  timers.delete(id);
};

for (const context of ["CanvasRenderingContext2D", "WebGLRenderingContext", "WebGL2RenderingContext"])
  for (const name of ["clearRect", "fillRect", "drawImage", "putImageData", "drawArrays", "drawElements"])
    watch(window[context]?.prototype, name, () => drew = true);

/** @param {(MutationRecord & {target: Element})[]} records */
function takeMutations(records) {
  records = records.filter(record => record.attributeName !== "data-vitrine" &&
    (record.type !== "attributes" ||
     record.oldValue !== record.target.getAttribute(record.attributeName)));
  changed ||= records.length > 0;
  listeners.forEach(listener => listener(records));
}

/** @param {Document | ShadowRoot} tree */
function noteTree(tree) {
  if (trees.has(tree)) return;
  trees.add(tree);
  new MutationObserver(takeMutations).observe(tree, {
    subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true,
  });
}

noteTree(document);

/** @type {(selector: string) => any[]} In the shadow trees too. */
const all = selector => [...trees].flatMap(tree => [...tree.querySelectorAll(selector)]);

const nextTask = () => scheduler.postTask(() => {});
const nextFrame = () => new Promise(resolve => real.frame(() => real.timeout(resolve)));

// Returns whether it changed the page.
async function runTimer(id) {
  const timer = timers.get(id), changedBefore = changed;
  if (timer.kind === "again") timer.due = clock + timer.delay;
  else timers.delete(id);
  running = timer.chain;
  running.runs++;
  if (timer.delay >= SLOW) running.slow.add(String(timer.action));
  changed = drew = false;
  try {
    if (typeof timer.action !== "function") (0, eval)(timer.action);
    else timer.action.apply(window, timer.kind === "frame" ? [performance.now()] : timer.values);
  } catch (error) {
    reportError(error);
  }
  await nextTask();
  running = null;
  if (drew) timer.chain.drawings++;
  const changes = changed || drew;
  changed = changedBefore || changes && !timer.chain.endless;
  return changes;
}

// What a visitor would have to wait for, or would see go round and round, is left undone.
/** @param {Timer} timer */
function isHeld({action, delay, kind, chain}) {
  return delay > (kind === "again" ? SLOW : LONGEST_DELAY) ||
         delay >= SLOW && chain.slow.has(String(action)) ||
         chain.drawings > MOST_CANVAS_FRAMES || chain.endless && kind !== "frame";
}

// A library's one loop of frames may drive both an endless motion and the page's entrances, so
// that goes on for a while each time.
/** @param {Timer} timer @param {number} since */
function isWorthWaiting({chain}, since) {
  return chain.runs < 3 || clock - Math.max(since, chain.endless ? 0 : chain.changedAt) < IDLE;
}

async function runTimers() {
  const since = clock, began = real.now();
  while (clock - since < PATIENCE && real.now() - began < REAL_PATIENCE) {
    const waiting = [...timers].filter(([, timer]) => !isHeld(timer));
    if (!waiting.some(([, timer]) => isWorthWaiting(timer, since))) return;
    const [id, timer] = waiting.reduce((a, b) => b[1].due < a[1].due ? b : a);
    clock = Math.max(clock, timer.due);
    if (await runTimer(id)) timer.chain.changedAt = clock;
  }
  for (const {chain} of timers.values()) chain.endless ||= chain.runs >= 3;
}

// Spoils the page, so it comes last.
async function nameLiveParts() {
  const parts = [];
  const listener = records => parts.push(...records.map(({target}) =>
    target instanceof Element ? target : target.parentElement));
  let drawn = false;
  listeners.add(listener);
  for (const id of [...timers.keys()]) {
    if (timers.has(id) && await runTimer(id)) drawn ||= drew;
  }
  const names = parts.filter(part => part?.checkVisibility()).map(nameOf);
  if (drawn) names.unshift("canvas");
  if (names.length) lose("what a script keeps changing (a live clock, a slideshow) stands still", names);
}

const endless = new Set(); // the elements whose animation has no end

function stopEndless(animation) {
  const {target, pseudoElement} = animation.effect;
  const {duration} = animation.effect.getComputedTiming();
  animation.cancel();
  if (!target) return;
  if (target.checkVisibility()) endless.add(target);
  // In a slideshow of keyframes, no slide shows without them.
  if (getComputedStyle(target, pseudoElement).opacity === "0") {
    animation.pause();
    animation.currentTime = 0.15 * duration;
  }
}

// Returns whether there were any.
function finishAnimations() {
  const playing = [...trees].flatMap(tree => tree.getAnimations())
    .filter(({playState}) => playState === "running");
  for (const animation of playing) {
    if (animation.timeline !== document.timeline) {
      lose("motion that follows the scrolling is shown at its end");
      animation.timeline = document.timeline;
    }
    if (animation.effect.getComputedTiming().endTime === Infinity) stopEndless(animation);
    else if (animation.playbackRate !== 0) animation.finish();
  }
  return playing.length > 0;
}

async function loadPictures() {
  for (const lazy of all("[loading=lazy i]")) lazy.loading = "eager";
  for (const media of all("video, audio")) media.pause();
  const clips = all("video").filter(clip => clip.readyState === 0 && clip.networkState === clip.NETWORK_LOADING);
  const pictures = all("img").filter(picture => !picture.complete);
  const arrived = (element, type) => new Promise(resolve => {
    for (const end of [type, "error"]) element.addEventListener(end, resolve, true);
    real.timeout(resolve, REAL_PATIENCE);
  });
  await Promise.all([document.fonts.ready, ...pictures.map(picture => arrived(picture, "load")),
                     ...clips.map(clip => arrived(clip, "loadedmetadata"))]);
}

// Lets the page do all that it is going to do where it now stands.
async function* settle() {
  for (let round = 0, busy = true; busy && round < MOST_ROUNDS; round++) {
    await nextFrame();
    if (heard.has("intersection")) await nextFrame();
    changed = false;
    await runTimers();
    await loadPictures();
    const moved = finishAnimations();
    busy = (yield {wait: true}) || moved || changed;
  }
}
