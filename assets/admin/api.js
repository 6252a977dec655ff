// Talking to the unit. The session's token travels in a header, never in a cookie, so no other
// site can make the browser send it.

/**
 * @typedef {{ok: boolean, result?: any, errors?: string[], warnings?: string[],
 *   conflict?: boolean, unreachable?: boolean, lost?: boolean}} Reply
 * `lost` means that no answer came, so that the request may or may not have been carried out.
 */

const PATIENCE_MILLISECONDS = 8000;
const STALL_MILLISECONDS = 30000;
const MOST_BYTES_IN_MEMORY = 16 << 20;

/** Setting its token sends a "session" event. */
export const session = {
  get token() { return sessionStorage.getItem("token"); },
  set token(value) {
    if (value) sessionStorage.setItem("token", value);
    else sessionStorage.removeItem("token");
    dispatchEvent(new Event("session"));
  },
};

/** @type {() => Record<string, string>} */
export const headers = () => ({ "Vitrine-Page": "1", Authorization: `Session ${session.token}` });

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @type {(milliseconds?: number) => AbortSignal} For a request's `signal`. */
export const patience = (milliseconds = PATIENCE_MILLISECONDS) =>
  /** @type {any} */ (AbortSignal).timeout(milliseconds);

/** @type {() => string} */
export const randomId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @type {Reply} */
export const NO_ANSWER = {
  ok: false, lost: true, errors: ["No answer came, so this may or may not have been done."],
};

function noteRefusal(status, token) {
  if (status === 401 && token && token === session.token) session.token = null;
}

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
export async function request(path, options = {}) {
  const { token } = session;
  const response = await fetch(path, { headers: headers(), ...options });
  noteRefusal(response.status, token);
  return response;
}

/** @type {(path: string) => Promise<any>} The parsed body, or null. */
export function get(path) {
  return request(path, { signal: patience() })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
}

/** @type {(path: string, options?: RequestInit) => Promise<Reply>} */
export function post(path, options = {}) {
  return request(path, { method: "POST", ...options })
    .then((response) => response.json())
    .catch(() => NO_ANSWER);
}

/** @type {(message: object, options?: RequestInit) => Promise<Reply>} */
export const command = (message, options) =>
  post("api/command", { body: JSON.stringify(message), ...options });

/**
 * A POST that tells what fraction has been sent, which fetch() cannot.
 * @type {(path: string, body: Blob | string, onProgress?: (sent: number) => void) => Promise<Reply>}
 */
export function upload(path, body, onProgress = null) {
  return new Promise((resolve) => {
    const { token } = session;
    const transfer = new XMLHttpRequest();
    let stall;
    function stillAlive() {
      clearTimeout(stall);
      stall = setTimeout(() => transfer.abort(), STALL_MILLISECONDS);
    }
    transfer.open("POST", path);
    for (const header of Object.entries(headers())) transfer.setRequestHeader(...header);
    transfer.responseType = "json";
    transfer.upload.onprogress = ({ loaded, total }) => {
      stillAlive();
      onProgress?.(total ? loaded / total : 1);
    };
    transfer.onloadend = () => {
      clearTimeout(stall);
      noteRefusal(transfer.status, token);
      resolve(transfer.response ?? NO_ANSWER);
    };
    stillAlive();
    transfer.send(body);
  });
}

// The whole body, or null if it is too big to hold.
async function readSmall(response) {
  const reader = response.body.getReader();
  const parts = [];
  const announced = Number(response.headers.get("Content-Length"));
  for (let size = 0; Math.max(size, announced) <= MOST_BYTES_IN_MEMORY;) {
    const { done, value } = await reader.read();
    if (done) return new Blob(parts);
    parts.push(value);
    size += value.length;
  }
  await reader.cancel();
  return null;
}

/**
 * Downloads what is at `path`. It is asked for here first, so that a refusal can be shown; a big
 * file is then left to the browser, with a ticket in place of the login.
 * @type {(path: string, fileName: string) => Promise<Reply>}
 */
export async function saveAs(path, fileName) {
  const link = Object.assign(document.createElement("a"), { download: fileName });
  try {
    const response = await request(path);
    if (!response.ok) return await response.json();
    const whole = await readSmall(response);
    if (whole) {
      link.href = URL.createObjectURL(whole);
      setTimeout(() => URL.revokeObjectURL(link.href), STALL_MILLISECONDS);
    } else {
      const address = new URL(path, location.href);
      const ticket = await post("api/ticket", { body: address.pathname });
      if (!ticket.ok) throw new Error();
      address.searchParams.set("ticket", ticket.result);
      link.href = address.href;
    }
  } catch (error) {
    return { ok: false, errors: [`${fileName} was not downloaded: the connection dropped.`] };
  }
  link.click();
  return { ok: true };
}

/** @type {(node: Element) => boolean} */
export const isDisplayed = (node) => node.getClientRects().length > 0;

/**
 * Runs `step` over and over while someone is logged in and can see the page, and `node` if given.
 * @type {(step: () => Promise<unknown>, node?: Element) => void}
 */
export function whileWatched(step, node = null) {
  let running = false;
  async function run() {
    if (running) return;
    running = true;
    await pause(0); // the caller may not have finished setting up
    while (session.token && !document.hidden)
      await (!node || isDisplayed(node) ? step().catch(() => pause(1000)) : pause(150));
    running = false;
  }
  addEventListener("session", run);
  document.addEventListener("visibilitychange", run);
  run();
}
