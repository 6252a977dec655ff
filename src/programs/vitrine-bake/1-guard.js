// These scripts are joined in the order of their numbers, and run in each page before its own.
// This one notes what the page tries that a picture cannot do, and can keep scrolling from it.

const notes = new Set();
const tapped = new WeakSet(); // the elements whose taps a script listens for
const heard = new Set();      // the types of event that anything listens for
let muted = false;            // the page is not told of scrolling

/** @param {string} what @param {string[]} names */
function lose(what, names = []) {
  const list = [...new Set(names.filter(Boolean))];
  const more = list.length > 4 ? ` and ${list.length - 4} more` : "";
  notes.add(list.length ? `${what}: ${list.slice(0, 4).join(", ")}${more}` : what);
}

/** @param {HTMLElement} element */
function nameOf(element) {
  const words = (element.getAttribute("aria-label") || element.innerText || element.textContent).trim();
  if (words && words.length <= 30) return `"${words.replace(/\s+/g, " ")}"`;
  const id = element.getAttribute("id"), kind = element.classList[0];
  return element.localName + (id ? `#${id}` : kind ? `.${kind}` : "");
}

/** @param {object} owner @param {string} name @param {(self: any, ...values: any[]) => void} before */
function watch(owner, name, before) {
  if (!owner?.[name]) return;
  owner[name] = new Proxy(owner[name], {
    apply(original, self, values) {
      before(self, ...values);
      return Reflect.apply(original, self, values);
    },
    construct(original, values, target) {
      before(null, ...values);
      return Reflect.construct(original, values, target);
    },
  });
}

function refuse(what) {
  notes.add(`${what} was refused: nothing is fetched`);
}

for (const type of ["scroll", "scrollend"])
  addEventListener(type, event => muted && event.stopImmediatePropagation(), true);

watch(EventTarget.prototype, "addEventListener", (target, type) => {
  heard.add(type);
  if (target instanceof Element && /^(click|mouseup|pointerup|touchend)$/.test(type))
    tapped.add(target);
});

watch(Element.prototype, "attachShadow", (_, options) => options.mode = "open");

window.IntersectionObserver = class extends IntersectionObserver {
  constructor(callback, options) {
    super((entries, observer) => muted || callback.call(observer, entries, observer), options);
    heard.add("intersection");
  }
};

window.navigation?.addEventListener("navigate", event => {
  if (event.destination.sameDocument) return;
  event.preventDefault();
  notes.add(`it goes on by itself to "${event.destination.url.replace(location.origin, "")}", ` +
            "which was not followed");
});

window.open = address => (refuse(`a window for "${address ?? ""}"`), null);
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"])
  watch(window, name, () => refuse("a WebRTC connection"));
for (const name of ["WebSocket", "WebSocketStream", "WebTransport"])
  watch(window, name, (_, address) => refuse(`"${address}"`));

// The year alone is for a copyright line, and nobody's loss.
function readDate(date) {
  if (date === undefined || Math.abs(date - Date.now()) < 60000)
    lose("it reads the clock, and will always show the day and time of its baking");
}

for (const name of ["getDate", "getDay", "getHours", "getMinutes", "getSeconds", "toDateString",
                    "toTimeString", "toLocaleString", "toLocaleDateString", "toLocaleTimeString"])
  watch(Date.prototype, name, readDate);

const formatOf = Object.getOwnPropertyDescriptor(Intl.DateTimeFormat.prototype, "format").get;
Object.defineProperty(Intl.DateTimeFormat.prototype, "format", {
  get() {
    return date => (readDate(date), formatOf.call(this)(date));
  },
});
