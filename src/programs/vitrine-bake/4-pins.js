// What does not simply scroll with the page. A pin is such an element; a look is how it is over
// some stretch of the scrolling.

/**
 * @typedef {{area: Area, spots: Spot[], picture?: number, solid?: Area, through?: Area, held?: number[],
 *            shown?: number[], window?: number[], frost?: {filter: string, through: Area}}} Layer
 * @typedef {{shown: number[], layer: Layer | null}} Look
 * @typedef {{element: HTMLElement, looks: Look[], depth: number, signature?: string, restless?: boolean}} Pin
 */

const MOST_LOOKS = 24, MOST_CHANGES_A_STOP = 4, MOST_COMPARED = 400, RUN_UP = 40;
const LOOKS = ["color", "backgroundColor", "backgroundImage", "opacity", "visibility", "boxShadow",
               "borderColor", "borderRadius", "fontWeight", "textDecorationLine", "filter"];
/** @type {Element} */
let scroller;
const pinned = new Set(), unpinned = new Set();

// A page with no doctype may have no scrolling element.
const outermost = () => document.scrollingElement ?? document.documentElement;
const isInner = () => scroller !== outermost();
const scrolled = () => isInner() ? scroller.scrollTop : visualViewport.pageTop;
/** @param {CSSStyleDeclaration} style */
const hasBackground = style => style.backgroundImage !== "none" ||
                               !/^rgba.*, 0\)$|\/ 0\)$/.test(style.backgroundColor);

function isLocked() {
  const [root, body] = [document.documentElement, document.body ?? document.documentElement]
    .map(element => styleOf(element).overflowY);
  return /hidden|clip/.test(root === "visible" ? body : root);
}

function scrollEnd() {
  const whole = isInner() ? scroller.scrollHeight - scroller.clientHeight
                          : isLocked() ? 0 : scroller.scrollHeight - innerHeight;
  return Math.max(0, Math.min(whole, limits.longest - innerHeight));
}

// A page that does not scroll may have one large part that does.
function chooseScroller() {
  scroller = outermost();
  if (scrollEnd() > 0) return;
  const size = ({clientWidth, clientHeight}) => clientWidth * clientHeight;
  scroller = familyOf().slice(1).filter(element =>
    element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(styleOf(element).overflowY) &&
    size(element) >= 0.4 * innerWidth * innerHeight && isSeen(element) &&
    !isEmpty(meet(boxOf(element), viewBox()))).sort((a, b) => size(b) - size(a))[0] ?? scroller;
}

// The part of the screen that scrolls.
function port() {
  if (!isInner()) return viewBox();
  const top = boxOf(scroller).top + scroller.clientTop;
  return meet(viewBox(), {...viewBox(), top: Math.ceil(top), bottom: Math.floor(top + scroller.clientHeight)});
}

function jumpTo(position) {
  const where = {top: position, behavior: /** @type {ScrollBehavior} */ ("instant")};
  if (isInner()) scroller.scrollTo(where);
  else real.scroll(where);
}

async function* visit(position) {
  jumpTo(position);
  yield* settle();
}

// From below, since a header that hides on the way down is then in sight.
async function* approach(position) {
  if (position > scrolled()) yield* visit(position + RUN_UP);
  yield* visit(position);
}

function notePins(roots) {
  for (const root of roots)
    for (const element of familyOf(root))
      if (/fixed|sticky/.test(styleOf(element).position)) pinned.add(element);
}

function isReactive() {
  return heard.has("scroll") || heard.has("intersection") || window.onscroll || document.onscroll ||
         /** @type {HTMLElement} */ (scroller).onscroll || [...timers.values()].some(timer => !isHeld(timer));
}

const stride = () => Math.max(16, Math.ceil((port().bottom - port().top) / 2));

// Brings out whatever waits to be scrolled to.
async function* walkDown() {
  const touched = new Set([document.documentElement]);
  const listener = records => records.forEach(({target}) => touched.add(target));
  listeners.add(listener);
  for (let position = 0; ; position += stride()) {
    yield* visit(position);
    notePins([...touched].filter(node => node instanceof Element));
    touched.clear();
    if (position >= scrollEnd() || !isReactive()) break;
  }
  listeners.delete(listener);
}

function pageTop(element, position) {
  jumpTo(position);
  return Math.round(boxOf(element).top + scrolled());
}

// Through which scroll positions it stands still. It leaves the page scrolled anywhere.
/** @param {Element} element @returns {number[]} */
function heldOf(element) {
  const end = scrollEnd(), first = pageTop(element, 0), travel = pageTop(element, end) - first;
  if (travel <= 0) return [0, 0];
  if (travel >= end && styleOf(element).position !== "sticky") return [-limits.far, limits.far];
  let [low, high] = [0, end];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (pageTop(element, middle) > first) high = middle;
    else low = middle;
  }
  return [low, low + travel >= end ? limits.far : low + travel];
}

function depthOf(element) {
  const depths = [element, ...ancestorsOf(element)].map(each => styleOf(each)).map(
    ({zIndex, clipPath}) => zIndex === "auto" && clipPath !== "none" ? 0 : parseInt(zIndex));
  return depths.findLast(Number.isInteger) ?? 0;
}

// A ::before or ::after cannot be pictured apart from its host, so a copy takes the place of a fixed one.
/** @param {Element} host @param {string} part */
function embody(host, part) {
  const style = styleOf(host, part);
  if (style.position !== "fixed" || style.content === "none" || !host.checkVisibility()) return;
  const copy = document.createElement("vitrine-part");
  for (const key of style)
    if (!/^(animation|transition)/.test(key)) copy.style.setProperty(key, style.getPropertyValue(key));
  if (part === "::before" && !parseInt(style.zIndex)) copy.style.zIndex = "-1"; // it no longer comes first
  copy.textContent = /^"(.*)"$/.exec(style.content)?.[1].replace(/\\(.)/g, "$1") ?? "";
  copy.setAttribute("aria-label", host.localName + part);
  pinned.add((host.shadowRoot ?? host).appendChild(copy));
  lasting.push(rule(anyOf([host]) + part, "content: none"));
}

// The section through which alone a fixed element is seen, if any.
/** @param {Element} element */
function windowOf(element) {
  return styleOf(element).position !== "fixed" ? undefined : [...ancestorsOf(element)].find(outer =>
    (styleOf(outer).clipPath !== "none" || styleOf(outer).clip !== "auto") && !holds(outer, scroller));
}

/** @returns {Pin[]} From the bottom up. */
function choosePins() {
  if (scrollEnd() === 0) return [];
  for (const host of familyOf())
    for (const part of ["::before", "::after"]) embody(host, part);
  dress();
  for (const inner of isInner() ? [scroller, ...ancestorsOf(scroller)] : [])
    for (const beside of inner.parentElement?.children ?? [])
      if (beside.checkVisibility()) pinned.add(beside);
  const isIdle = element => styleOf(element).position === "sticky" && !heldOf(element)[1];
  const moving = new Set([...pinned].filter(element => element.isConnected &&
    !element.matches("html, body") && !holds(element, scroller) && !isIdle(element)));
  const pins = [];
  for (const element of familyOf()) {
    if (!moving.has(element) || [...ancestorsOf(element)].some(outer => moving.has(outer))) continue;
    const tall = styleOf(element).position === "sticky" && boxOf(element).height > innerHeight + 1;
    if (tall || pins.length >= limits.pins) unpinned.add(element);
    else pins.push({element, looks: [], depth: depthOf(element)});
  }
  if (unpinned.size)
    lose(`what is taller than the screen, or past the first ${limits.pins} that stick, ` +
         "scrolls with the page", [...unpinned].map(nameOf));
  const blended = pins.filter(({element}) => isSeen(element) && styleOf(element).mixBlendMode !== "normal");
  if (blended.length) lose("what stands still is not blended with the page", blended.map(pin => nameOf(pin.element)));
  return pins.sort((a, b) => a.depth - b.depth);
}

// Equal for elements that look alike and lie alike from `origin`.
function describe(elements, origin) {
  return elements.map(element => {
    const box = boxOf(element);
    if (!element.checkVisibility()) return "";
    const styles = [null, "::before", "::after"].map(part => styleOf(element, part))
      .filter((style, part) => !part || style.content !== "none");
    const words = [...element.childNodes].map(node => node.nodeValue).join("");
    return [[box.left, box.top - origin, box.width, box.height].map(Math.round), words, element.currentSrc,
            styles.map((style, part) => [...LOOKS, ...part ? ["width", "transform"] : []].map(key => style[key]))];
  }).join();
}

/** @param {Pin} pin */
function signatureOf({element}) {
  const position = element.isConnected && styleOf(element).position;
  const parts = familyOf(element).slice(0, MOST_COMPARED);
  return position + describe(parts, position === "fixed" ? 0 : boxOf(element).top);
}

// Finds each pin's looks from the end of the page to its top, and has `shoot` picture each. Returns
// a function that brings back what the page took away again once it was out of sight.
/** @param {Pin[]} pins @param {(pin: Pin) => AsyncGenerator<object, Layer | null>} shoot */
async function* walkUp(pins, shoot) {
  const kept = new Map();
  const listener = records => {
    for (const {target, attributeName: name, oldValue} of records) {
      if (!name || pins.some(({element}) => holds(element, target)) ||
          boxOf(target).top < 0.6 * innerHeight) continue;
      kept.set(target, {[name]: oldValue, ...kept.get(target)});
    }
  };
  const differs = pin => signatureOf(pin) !== pin.signature;
  const anyDiffers = () => pins.some(pin => !pin.restless && differs(pin));
  let spare = limits.looks - pins.length;

  /** @param {Pin[]} changing @param {number} until */
  async function* turn(changing, until) {
    for (const pin of changing) {
      pin.signature = signatureOf(pin);
      if (pin.looks.length >= MOST_LOOKS || pin.looks.length && spare-- <= 0) {
        pin.restless = true;
        continue;
      }
      if (pin.looks.length) pin.looks.at(-1).shown[0] = until;
      pin.looks.push({shown: [-limits.far, until], layer: yield* shoot(pin)});
    }
  }

  let position = !isReactive() ? 0 : scrollEnd() - (scrollEnd() > 2 * RUN_UP ? RUN_UP : 0);
  yield* approach(position);
  listeners.add(listener);
  yield* turn(pins, limits.far);
  while (position > 0) {
    const stop = Math.max(0, position - stride());
    for (let changes = 0; yield* approach(stop), anyDiffers(); changes++) {
      if (changes === MOST_CHANGES_A_STOP) {
        for (const pin of pins) pin.restless ||= differs(pin);
        break;
      }
      let low = stop;
      while (position - low > 1) {
        // Most often it is the very first pixel that tells.
        const middle = low === 0 ? 1 : (low + position) >> 1;
        yield* approach(middle);
        if (anyDiffers()) low = middle;
        else position = middle;
      }
      yield* approach(low);
      yield* turn(pins.filter(pin => !pin.restless && differs(pin)), position);
      position = low;
    }
    if (position > stop)
      yield* turn(pins.filter(pin => pin.restless && differs(pin)), (stop + position + 1) >> 1);
    position = stop;
  }
  listeners.delete(listener);
  const restless = pins.filter(pin => pin.restless).map(({element}) => nameOf(element));
  if (restless.length) lose("what changes smoothly with the scrolling changes in steps", restless);
  return () => kept.forEach((attributes, element) => Object.entries(attributes).forEach(
    ([name, value]) => value === null ? element.removeAttribute(name) : element.setAttribute(name, value)));
}

// Whether the page passes over it, more than under it. It leaves the page scrolled anywhere.
/** @param {Pin} pin @param {Pin[]} pins */
function liesBeneath({element, depth}, pins) {
  if (depth < 0 || windowOf(element)) return true;
  let votes = 0;
  for (let step = 0; step <= 8; step++) {
    jumpTo(step * scrollEnd() / 8);
    const box = meet(boxOf(element), viewBox());
    for (const part of isEmpty(box) ? [] : [0.25, 0.5, 0.75]) {
      const stack = document.elementsFromPoint(box.left + part * (box.right - box.left),
                                               box.top + part * (box.bottom - box.top));
      const own = stack.findIndex(hit => element.contains(hit));
      const other = stack.findIndex(
        hit => !hit.contains(element) && !pins.some(pin => pin.element.contains(hit)));
      if (own >= 0 && other >= 0) votes += Math.sign(own - other);
    }
  }
  return votes > 0;
}
