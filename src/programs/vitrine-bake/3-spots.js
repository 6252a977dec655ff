// Where the links, the clips and the anchors are, and what else on the page invites a finger.

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box On the screen.
 * @typedef {number[]} Area Left, top, width and height.
 * @typedef {{address: string, areas: Area[], clip?: boolean, muted?: boolean, controls?: boolean}} Spot
 */

// The scripts that are no more than a link.
const handler = pattern =>
  new RegExp(`^\\s*(?:window\\.|document\\.)?${pattern.source}\\s*;?\\s*(?:return false;?\\s*)?$`);
const SENDS = handler(/location(?:(?:\.href)?\s*=|\.(?:assign|replace)\()\s*(['"])([^'"]*)\1\s*\)?/);
const GOES_BACK = handler(/history\.(?:back\(\)|go\(-1\))/);
const TOGGLES = "[data-toggle], [data-bs-toggle], [data-bs-slide], [data-bs-dismiss]";
const clipAddresses = new Map(); // by element

/** @type {(element: Element, part?: string) => CSSStyleDeclaration} */
const styleOf = getComputedStyle.bind(window);
/** @param {Element} element */
const isSeen = element => element.checkVisibility({opacityProperty: true, visibilityProperty: true});
/** @param {Box} box */
const isEmpty = box => !(box.right - box.left >= 1 && box.bottom - box.top >= 1);
const viewBox = () => ({left: 0, top: 0, right: innerWidth, bottom: innerHeight});
/** @type {(element: Element) => Box & {width?: number, height?: number}} */
const boxOf = element => element.getBoundingClientRect();

/** @param {Box} a @param {Box} b @returns {Box} */
function meet(a, b) {
  return {left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
          right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom)};
}

/** @param {Box} a @param {Box} b @returns {Box} */
function join(a, b) {
  return isEmpty(a) ? b : isEmpty(b) ? a : {
    left: Math.min(a.left, b.left), top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom)};
}

// As the index has it: whole pixels, `down` lower than on the screen.
/** @param {Box} box @returns {Area} */
function areaOf(box, down = 0) {
  const [left, top] = [Math.round(box.left), Math.round(box.top)];
  return [left, top + down, Math.max(1, Math.round(box.right) - left),
          Math.max(1, Math.round(box.bottom) - top)];
}

// These three go by the tree as it is drawn, through shadow roots and slots.
function* ancestorsOf(element) {
  while ((element = element.assignedSlot ?? element.parentElement ?? element.getRootNode().host))
    yield element;
}

function familyOf(element = document.documentElement, found = []) {
  found.push(element);
  if (element.shadowRoot) noteTree(element.shadowRoot);
  const slotted = element instanceof HTMLSlotElement ? element.assignedElements() : [];
  for (const child of slotted.length ? slotted : (element.shadowRoot ?? element).childNodes)
    if (child instanceof Element) familyOf(/** @type {HTMLElement} */ (child), found);
  return found;
}

const holds = (outer, inner) => outer === inner || [...ancestorsOf(inner)].includes(outer);

function isScripted(element) {
  return tapped.has(element) || !!element.onclick || element.matches(TOGGLES);
}

// As the player is to read it, or null for what is no link.
/** @param {Element} element @returns {string | null} */
function addressOf(element) {
  const href = element.matches("a, area") ? element.getAttribute("href") ?? element.getAttribute("xlink:href") : null;
  const script = /^\s*javascript:(.*)/is.exec(href ?? "")?.[1] ?? "";
  const scripts = [element.getAttribute("onclick") ?? "", script];
  if (scripts.some(each => GOES_BACK.test(each))) return "site:back";
  const written = scripts.map(each => SENDS.exec(each)).find(Boolean)?.[2] ?? href;
  const url = written === null ? null : /** @type {any} */ (URL).parse(written, document.baseURI);
  if (!url || url.protocol === "javascript:") return null;
  if (url.origin !== location.origin)
    return /^\s*(\/\/|[a-z][a-z\d+.-]*:)/i.test(written) ? written.trim() : url.href;
  if (url.pathname !== location.pathname)
    return document.querySelector("base[href]") ? url.pathname + url.search + url.hash : written.trim();
  if (element.matches(TOGGLES) || /^#?[!0]?$/.test(url.hash) && written.startsWith("#") && isScripted(element))
    return null;
  return url.search + url.hash || "#";
}

/** @param {HTMLAreaElement} area @returns {Box[]} */
function mapBox(area) {
  const picture = [...document.images].find(({useMap}) => useMap === `#${area.closest("map")?.name}`);
  if (!picture || !isSeen(picture)) return [];
  const whole = boxOf(picture);
  let numbers = area.coords.split(/[\s,]+/).filter(Boolean).map(Number);
  if (/^circ/i.test(area.shape))
    numbers = [-1, 1].flatMap(side => [0, 1].map(axis => numbers[axis] + side * numbers[2]));
  const [xs, ys] = [0, 1].map(axis => numbers.filter((_, index) => index % 2 === axis));
  return [numbers.length < 4 ? whole : meet(whole, {
    left: whole.left + Math.min(...xs), top: whole.top + Math.min(...ys),
    right: whole.left + Math.max(...xs), bottom: whole.top + Math.max(...ys)})];
}

/** @returns {Box[]} */
function linkBoxes(link) {
  if (link.localName === "area") return mapBox(link);
  if (!isSeen(link) && styleOf(link).display !== "contents") return [];
  // A card's link may be stretched over the card.
  const stretched = styleOf(link).position === "static" && link.offsetParent &&
    ["::before", "::after"].map(part => styleOf(link, part)).some(
      style => style.content !== "none" && style.position === "absolute" && style.inset === "0px");
  if (stretched) return [boxOf(link.offsetParent)];
  const blocks = [...link.children].filter(
    child => child.matches("img, svg, picture, video") || styleOf(child).display !== "inline");
  if (blocks.length && /^(inline|contents)$/.test(styleOf(link).display))
    return [[link, ...link.querySelectorAll("*")].map(boxOf).reduce(join)];
  return [...link.getClientRects()];
}

// Whether a finger there would reach it, and not something that covers it or cuts it off.
function isReached(link, box) {
  return link.localName === "area" || [0.5, 0.1, 0.9].some(part => {
    const hit = link.getRootNode().elementFromPoint(
      box.left + part * (box.right - box.left), box.top + part * (box.bottom - box.top));
    return hit && (link.contains(hit) || holds(link, hit));
  });
}

const linksAmong = elements => elements.filter(element => addressOf(element) !== null);

// Adds to `found`, by element, the boxes of links that are to be seen in these rows of the screen.
/** @param {Map<Element, Area[]>} found @param {Element[]} links @param {Box} rows @param {number} down */
function findLinks(found, links, rows, down) {
  for (const link of links) {
    linkBoxes(link).forEach((box, line) => {
      const seen = meet(box, rows);
      if (isEmpty(seen) || !isReached(link, seen)) return;
      if (!found.has(link)) found.set(link, []);
      const whole = meet(box, {...rows, top: -down, bottom: limits.longest - down});
      found.get(link)[line] = areaOf(whole, down);
    });
  }
}

/** @param {Map<Element, Area[]>} found @param {Element[]} links @returns {Spot[]} */
function linkSpots(found, links) {
  return links.filter(link => found.has(link)).map(
    link => ({address: addressOf(link), areas: found.get(link).filter(Boolean)}));
}

async function findClips() {
  for (const clip of all("video")) {
    const sources = [clip.currentSrc, clip.src, ...[...clip.querySelectorAll("source")].map(({src}) => src)];
    for (const source of sources.filter(source => source.startsWith(`${location.origin}/`))) {
      if (!clipAddresses.has(clip) && (await fetch(source, {method: "HEAD"})).ok)
        clipAddresses.set(clip, new URL(source).pathname);
    }
  }
}

// Where the whole of its picture lies, which for `object-fit: cover` the player works out.
/** @param {HTMLVideoElement} clip @returns {Box} */
function clipBox(clip) {
  const style = styleOf(clip), outer = boxOf(clip);
  const edge = side => parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]);
  let [left, top] = [outer.left + edge("Left"), outer.top + edge("Top")];
  let [width, height] = [outer.right - edge("Right") - left, outer.bottom - edge("Bottom") - top];
  if (clip.videoWidth && /contain|scale-down/.test(style.objectFit)) {
    const scale = Math.min(width / clip.videoWidth, height / clip.videoHeight);
    left += (width - scale * clip.videoWidth) / 2;
    top += (height - scale * clip.videoHeight) / 2;
    [width, height] = [scale * clip.videoWidth, scale * clip.videoHeight];
  }
  return {left, top, right: left + width, bottom: top + height};
}

function clipsAmong(elements) {
  return elements.filter(clip => clipAddresses.has(clip) && isSeen(clip) &&
    !isEmpty(meet(clipBox(clip), {...viewBox(), top: -Infinity, bottom: Infinity})));
}

/** @param {HTMLVideoElement} clip @param {number} down @returns {Spot} */
function clipSpot(clip, down) {
  return {address: clipAddresses.get(clip), areas: [areaOf(clipBox(clip), down)], clip: true,
          muted: clip.muted, controls: clip.controls || !clip.autoplay};
}

/** @param {string} word of their selectors @param {any[]} owners @returns {CSSStyleRule[]} */
function rulesWith(word, owners = [...document.styleSheets]) {
  return owners.flatMap(owner => {
    try {
      const inner = rulesWith(word, [...(owner.styleSheet ?? owner).cssRules ?? []]);
      return owner.selectorText?.includes(word) ? [owner, ...inner] : inner;
    } catch { return []; } // the sheet was refused
  });
}

// The anchors that only scroll the page. Any other may change it, and has to be tried.
function plainAnchors(anchors) {
  if (heard.has("hashchange") || heard.has("popstate") || window.onhashchange) return [];
  const selectors = rulesWith(":target").map(({selectorText}) => selectorText);
  const styles = name => selectors.some(selector => {
    const aimed = selector.replace(/::?(before|after)\b/g, "").replace(/:not\(:target\)/g, ":target");
    try {
      return document.querySelector(aimed.replaceAll(":target", `:is(#${CSS.escape(name)})`));
    } catch { return true; }
  });
  return Object.keys(anchors).filter(name => anchors[name] >= 0 && !styles(name));
}

// The links that only a mouse would bring out, to where no other leads.
function linksUnderMouse(seen) {
  const reached = new Set(seen.map(addressOf));
  const reveals = ({style}) => style.display || style.visibility || style.opacity;
  return rulesWith(":hover").filter(reveals).flatMap(({selectorText}) => {
    const shown = `:is(${selectorText.replace(/:hover\b/g, ":is(*)")})`;
    return all(`a${shown}, ${shown} a`).filter(link => !reached.has(addressOf(link)));
  });
}

function nameLosses() {
  const seen = familyOf().filter(isSeen), hovered = linksUnderMouse(seen);
  if (hovered.length) lose("a menu that opens under the mouse stays shut", hovered.map(nameOf));
  const among = (what, test) => {
    const found = seen.filter(element => typeof test === "string" ? element.matches(test) : test(element));
    if (found.length) lose(what, found.map(nameOf));
  };
  const isLinked = element => [element, ...ancestorsOf(element)].some(each => addressOf(each) !== null);
  const scrolls = element => element !== scroller && !element.matches("html, body, textarea") &&
    [["X", "Width"], ["Y", "Height"]].some(([axis, side]) =>
      /auto|scroll/.test(styleOf(element)[`overflow${axis}`]) &&
      element[`scroll${side}`] > element[`client${side}`] + 4);

  among("a form cannot be filled in", "input:not([type=button]), select, textarea, [contenteditable], label[for]");
  among("scripted buttons do nothing", element => !isLinked(element) && !element.matches("html, body, video") &&
    (element.matches("button, input[type=button], [role=button], a[href]") ||
     isScripted(element) && !linksAmong([...element.querySelectorAll("a")]).length));
  among("what is folded away cannot be opened", "details:not([open]) > summary");
  among("an iframe is only a picture", "iframe, embed, object");
  among("a part that scrolls by itself shows only its start", scrolls);
  among("an animation that never ends stands still", element => endless.has(element) ||
    element.matches("marquee, svg:has(animate, animateMotion, animateTransform)"));
  among("a clip's subtitles are left out", "video:has(track)");
  if (all("audio").length) lose("its audio is not played");
  for (const hint of all("link[rel~=dns-prefetch i], link[rel~=preconnect i]"))
    refuse(`"${hint.href}"`);
}
