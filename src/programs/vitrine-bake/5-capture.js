// Has the page pictured, layer by layer. Each thing that it yields is an order for capture.c.
// What may be seen through is pictured twice, over black and over white.

const SHADOW_REACH = 96, MOST_BACKDROPS = 16, MOST_FROSTS = 2;
const sheet = new CSSStyleSheet();
/** @type {{longest: number, far: number, layers: number, looks: number, pins: number}} */
let limits;
let marks = 0, pictures = 0;

/** @param {Iterable<Element>} elements @returns {string} A selector for just these. */
function anyOf(elements) {
  marks++;
  for (const element of elements)
    element.setAttribute("data-vitrine", `${element.getAttribute("data-vitrine") ?? ""} ${marks}`);
  return `[data-vitrine~="${marks}"]`;
}

/** @type {(which: string, ...declarations: string[]) => string} */
const rule = (which, ...declarations) => `${which} { ${declarations.join(" !important; ")} !important }`;
const only = which => rule(`:not(${which})`, "visibility: hidden");
const lasting = [
  rule("*", "scroll-behavior: auto", "scroll-snap-type: none", "overflow-anchor: none", "caret-color: transparent"),
  rule(":not([hidden])", "content-visibility: visible"),
];

// In a layer, since there !important outranks the page's own.
/** @param {...string} rules */
function dress(...rules) {
  sheet.replaceSync(`@layer { ${[...lasting, ...rules].join(" ")} }`);
  for (const tree of trees)
    if (!tree.adoptedStyleSheets.includes(sheet)) tree.adoptedStyleSheets.push(sheet);
  for (let round = 0; round < MOST_ROUNDS && finishAnimations(); round++);
}

/** @param {HTMLVideoElement} clip @param {string} tone */
function hole(clip, tone) {
  const own = anyOf([clip]), box = clipBox(clip), scale = clip.offsetWidth / boxOf(clip).width;
  const size = `${scale * (box.right - box.left)}px ${scale * (box.bottom - box.top)}px`;
  return rule(own, "object-position: 0 -100000px", "transition: none",
              `background: linear-gradient(${tone}, ${tone}) center / ${size} no-repeat content-box, ` +
              styleOf(clip).backgroundColor) +
         rule(`${own}::-webkit-media-controls`, "display: none");
}

/** @typedef {(tone: string) => string[]} Rules */

/** @param {Box} box @param {Rules} rules @param {boolean} seeThrough */
async function* shoot(box, rules, seeThrough) {
  for (const tone of seeThrough ? ["black", "white"] : ["black"]) {
    dress(...rules(tone));
    yield {shoot: areaOf(box), over: seeThrough ? tone : undefined};
  }
}

/** @param {Box} box @param {Rules} rules @param {boolean} seeThrough */
async function* shootLayer(box, rules, seeThrough) {
  yield {begin: areaOf(box).slice(2)};
  yield* shoot(box, rules, seeThrough);
  return pictures++;
}

// The whole length of the page, a screen at a time. `each` is told of a strip before its picture,
// and says whether it can be seen through. Where it can, it keeps a `margin` from the screen's edges.
/** @param {number} end @param {Rules} rules @param {(rows: Box, position: number) => boolean} each */
async function* shootStrips(end, rules, each, margin = 0) {
  const [top, bottom] = [port().top + margin, port().bottom - margin];
  yield {begin: [innerWidth, innerHeight + end]};
  for (let row = 0; row < innerHeight + end;) {
    const position = Math.min(end, Math.max(0, row - top));
    const rows = {...viewBox(), top: row - position, bottom: position < end ? bottom : innerHeight};
    jumpTo(position);
    yield* shoot(rows, rules, each(rows, position));
    row = position + rows.bottom;
  }
  return pictures++;
}

/** @param {Element[]} parts @returns {Box} */
function inkOf(parts) {
  if (parts.some(part => part.matches(":modal, :popover-open"))) return viewBox(); // it has a ::backdrop
  return parts.map(part => {
    const style = styleOf(part), box = boxOf(part);
    const spills = ["boxShadow", "textShadow", "filter", "outlineStyle"].some(key => style[key] !== "none") ||
      ["::before", "::after"].some(which => styleOf(part, which).position === "absolute");
    const reach = spills ? SHADOW_REACH : 0;
    return {left: Math.floor(box.left - reach), top: Math.floor(box.top - reach),
            right: Math.ceil(box.right + reach), bottom: Math.ceil(box.bottom + reach)};
  }).reduce(join);
}

/** @param {Element} section @returns {number[]} Of the page. */
function rowsOf(section) {
  const [, top, , height] = areaOf(boxOf(section), Math.round(scrolled()));
  return [top, top + height];
}

// The largest part that blurs what lies behind it, less its rounded corners.
function frostOf(parts, down) {
  const size = part => boxOf(part).width * boxOf(part).height;
  const [part] = parts.filter(each => styleOf(each).backdropFilter !== "none").sort((a, b) => size(b) - size(a));
  if (!part) return undefined;
  const {left, top, right, bottom, height} = boxOf(part), style = styleOf(part);
  const inset = Math.min(parseFloat(style.borderTopLeftRadius), height / 2) * (1 - Math.SQRT1_2);
  const box = meet(viewBox(), {left: left + inset, top: top + inset, right: right - inset, bottom: bottom - inset});
  return isEmpty(box) ? undefined : {filter: style.backdropFilter, through: areaOf(box, down)};
}

/** @param {HTMLElement} element */
async function* shootPin(element) {
  const parts = familyOf(element), seen = parts.filter(isSeen);
  if (!seen.length) return null;
  const held = heldOf(element), first = pageTop(element, 0), {height} = boxOf(element);
  const position = held[0] < 0 ? 0 : Math.max(0, Math.round(first - (innerHeight - height) / 2));
  const down = first - pageTop(element, position) + scrolled();
  // Beside a part that scrolls, it hides that with the ground that it stands on.
  const framed = isInner() && !holds(scroller, element) && isEmpty(meet(boxOf(element), boxOf(scroller)));
  const box = meet(viewBox(), framed ? boxOf(element) : inkOf(seen));
  if (isEmpty(box)) return null;

  const links = linksAmong(parts), found = new Map(), clips = clipsAmong(seen), style = styleOf(element);
  findLinks(found, links, viewBox(), down);
  const solid = meet(boxOf(element), viewBox());
  /** @type {Layer} */
  const layer = {area: areaOf(box, down), held,
                 spots: [...clips.map(clip => clipSpot(clip, down)), ...linkSpots(found, links)]};
  if (isSeen(element) && !isEmpty(solid) && style.pointerEvents !== "none" && (framed || hasBackground(style)))
    layer.solid = areaOf(solid, down);
  layer.frost = frostOf(seen, down);

  const rules = [only(anyOf(framed ? [...parts, ...ancestorsOf(element)] : parts)),
                 rule(anyOf([element]), `visibility: ${style.visibility}`)];
  const section = windowOf(element);
  if (section) {
    layer.window = rowsOf(section);
    rules.push(rule(anyOf([section]), "clip: auto", `clip-path: inset(-${limits.longest}px 0)`));
  }
  layer.picture = yield* shootLayer(box, tone => [
    ...rules, framed ? "" : rule("html", `background: ${tone}`), ...clips.map(clip => hole(clip, tone)),
  ], true);
  dress();
  return layer;
}

// The page hears nothing of this, and is left as it was.
/** @param {Pin} pin */
async function* shootLook({element}) {
  const position = scrolled();
  muted = true;
  const layer = element.isConnected ? yield* shootPin(element) : null;
  jumpTo(position);
  await nextFrame();
  await nextFrame();
  muted = false;
  return layer;
}

const isFixed = style => style.backgroundImage !== "none" && style.backgroundAttachment.includes("fixed");
/** @type {(picture: number) => Layer} */
const stillLayer = picture => ({area: areaOf(viewBox()), held: [-limits.far, limits.far], spots: [], picture});

// The backgrounds that lie under pins, or stand still themselves, as a layer of their own.
/** @param {number} end @param {Pin[]} beneath */
async function* shootGround(end, beneath) {
  const hosts = new Set([...all("html, body"), ...isInner() ? [scroller, ...ancestorsOf(scroller)] : [],
                         ...beneath.flatMap(({element}) => [...ancestorsOf(element)])]);
  const still = [...hosts].map(host => styleOf(host)).some(
    style => isInner() ? style.backgroundImage !== "none" : isFixed(style));
  if (!end || !still && !beneath.length) return null;

  const own = anyOf(hosts), rules = () => [only(own), rule(own, "visibility: visible", "color: transparent")];
  jumpTo(0);
  const layer = still ? stillLayer(yield* shootLayer(viewBox(), rules, false))
                      : {area: [0, 0, innerWidth, innerHeight + end], spots: [],
                         picture: yield* shootStrips(end, rules, () => false)};
  dress();
  return {layer, hosts, rules: tone => [rule(`${own}:not(html)`, "background: none"), rule("html", `background: ${tone}`)]};
}

// A section's background that stands still, seen through the section.
async function* shootBackdrop(section) {
  const style = styleOf(section), stand = document.createElement("div");
  jumpTo(0);
  stand.style.cssText = `all: initial; position: fixed; inset: 0; background: ${style.background};` +
                        `background-blend-mode: ${style.backgroundBlendMode}`;
  document.documentElement.append(stand);
  const picture = yield* shootLayer(viewBox(), () => [only(anyOf([stand]))], false);
  stand.remove();
  dress();
  return {...stillLayer(picture), window: rowsOf(section)};
}

// The whole page as it is behind each kind of frosted glass.
async function* shootFrosts(end, filters, rules) {
  const frosts = new Map(), glass = document.documentElement.appendChild(document.createElement("div"));
  for (const filter of filters) {
    glass.style.cssText = `all: initial; position: fixed; inset: 0; z-index: 2147483647; backdrop-filter: ${filter}`;
    frosts.set(filter, yield* shootStrips(end, () => rules, () => false, Math.min(SHADOW_REACH, stride() >> 1)));
  }
  glass.remove();
  return frosts;
}

// Where each would bring the page, or -1 for one that has no place on it.
/** @param {Pin[]} pins @returns {Record<string, number>} */
function findAnchors(pins) {
  const pixels = text => parseFloat(text) || 0, anchors = Object.create(null);
  const padding = pixels(styleOf(isInner() ? scroller : document.documentElement).scrollPaddingTop);
  jumpTo(0);
  for (const element of document.querySelectorAll("[id], a[name]")) {
    const floats = pins.some(pin => pin.element.contains(element) && styleOf(pin.element).position === "fixed");
    const top = boxOf(element).top - port().top - padding - pixels(styleOf(element).scrollMarginTop);
    anchors[element.getAttribute("id") ?? element.getAttribute("name")] ??=
      floats || !element.checkVisibility() ? -1 : Math.max(0, Math.min(Math.round(top), scrollEnd()));
  }
  return anchors;
}

/** @param {Pin[]} pins */
async function* shootBody(pins) {
  const end = scrollEnd();
  const pinParts = new Set(pins.flatMap(({element}) => familyOf(element)));
  const parts = familyOf().filter(part => !pinParts.has(part));
  dress(rule("*", "pointer-events: auto"));
  const beneath = pins.filter(pin => pin.looks.some(look => look.layer) && liesBeneath(pin, pins));
  dress();
  const ground = yield* shootGround(end, beneath);
  const sections = parts.filter(part => end > 0 && !ground?.hosts.has(part) && isFixed(styleOf(part)) && isSeen(part));
  if (sections.length > MOST_BACKDROPS)
    lose(`fixed backgrounds past the first ${MOST_BACKDROPS} move with the page`);
  const backdrops = [];
  for (const section of sections.slice(0, MOST_BACKDROPS)) backdrops.push(yield* shootBackdrop(section));

  const bare = [rule(anyOf(pinParts), "visibility: hidden"),
                rule(anyOf(unpinned), "position: relative", "inset: auto"),
                rule(anyOf(sections.slice(MOST_BACKDROPS)), "background-attachment: scroll")];
  dress(...bare);
  jumpTo(0);
  const links = linksAmong(parts), found = new Map(), clips = clipsAmong(parts);
  const reaches = new Map(links.map(link => [link, linkBoxes(link).reduce(join, new DOMRect())]));
  const clipSpots = clips.map(clip => clipSpot(clip, 0)), windows = sections.slice(0, MOST_BACKDROPS);
  const picture = yield* shootStrips(end, tone => [
    ...bare, ...ground?.rules(tone) ?? [], rule(anyOf(windows), `background: ${tone}`),
    ...clips.map(clip => hole(clip, tone)),
  ], (rows, position) => {
    findLinks(found, links.filter(link => reaches.get(link).bottom > position &&
                                          reaches.get(link).top < position + innerHeight), rows, position);
    return !!ground || [...clips, ...windows].some(part => !isEmpty(meet(boxOf(part), rows)));
  });
  // What moves behind the glass in any other way cannot be known beforehand.
  const filters = new Set(pins.flatMap(pin => pin.looks.map(look => look.layer?.frost?.filter ?? [])).flat());
  const frosts = yield* shootFrosts(
    end, ground || clips.length || windows.length ? [] : [...filters].slice(0, MOST_FROSTS), bare);
  dress();

  const area = [0, 0, innerWidth, innerHeight + end];
  /** @type {(some: Pin[]) => Layer[]} */
  const looksOf = some => some.flatMap(pin => pin.looks.filter(look => look.layer).flatMap(look => {
    const {frost, ...layer} = {...look.layer, shown: look.shown};
    if (frosts.has(frost?.filter))
      return [{area, shown: look.shown, through: frost.through, spots: [], picture: frosts.get(frost.filter)}, layer];
    if (frost) lose("the page is not blurred as it passes under a bar", [nameOf(pin.element)]);
    return layer;
  }));
  const under = [...ground ? [ground.layer] : [], ...looksOf(beneath), ...backdrops];
  const body = {area, picture, spots: [...clipSpots, ...linkSpots(found, links)]};
  return {height: innerHeight + end, body: under.length,
          layers: [...under, body, ...looksOf(pins.filter(pin => !beneath.includes(pin)))]};
}

async function fingerprint() {
  const text = describe(familyOf(), 0);
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return btoa(String.fromCharCode(...new Uint8Array(digest)));
}

function nameWhatIsCut() {
  const root = outermost(), hidden = [document.documentElement, document.body].some(
    element => element && /hidden|clip/.test(styleOf(element).overflowX));
  if (!hidden && root.scrollWidth > innerWidth + 24)
    lose(`it is ${root.scrollWidth} pixels wide, and is cut off at ${innerWidth}`);
  if (scrollEnd() > 0 && scroller.scrollHeight > limits.longest)
    lose(`it is cut off at the limit of ${limits.longest} pixels in length`);
}

async function* bake() {
  limits = yield;
  limits.looks = (limits.layers - MOST_BACKDROPS - 2) / 2; // each may have a frost
  limits.pins = 64;
  dress();
  if (location.hash) dispatchEvent(new HashChangeEvent("hashchange", {newURL: location.href}));
  yield* settle();
  chooseScroller();
  yield* walkDown();
  yield* visit(0);
  if (!(yield {fingerprint: await fingerprint()})) return {};

  await findClips();
  for (const drawing of all("svg")) drawing.pauseAnimations();
  for (const marquee of all("marquee")) marquee.stop();
  const pins = choosePins();
  const restore = yield* walkUp(pins, shootLook);
  muted = true;
  restore();
  dress();
  await loadPictures();
  const anchors = findAnchors(pins), state = yield* shootBody(pins);
  nameWhatIsCut();
  nameLosses();
  const plain = plainAnchors(anchors);
  await nameLiveParts();
  return {state: {...state, anchors}, plain, notes: [...notes].map(note => note.toWellFormed()),
          rtl: styleOf(document.body ?? document.documentElement).direction === "rtl"};
}

Object.defineProperty(window, "vitrineBaking", {value: bake()});
