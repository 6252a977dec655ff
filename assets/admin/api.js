// Talking to the unit. The session's token travels in a header, never in a cookie, so no other
// site can make the browser send it.

export const session = {
  get token() { return sessionStorage.getItem("token"); },
  set token(value) {
    if (value) sessionStorage.setItem("token", value);
    else sessionStorage.removeItem("token");
    dispatchEvent(new Event("session"));
  },
};

export const headers = () => ({ "Vitrine-Page": "1", Authorization: `Session ${session.token}` });
export const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
export const NO_ANSWER = { ok: false, errors: ["The unit does not answer."] };

export async function request(path, options) {
  const { token } = session;
  const response = await fetch(path, { headers: headers(), ...options });
  if (response.status === 401 && token && token === session.token) session.token = null;
  return response;
}

// The parsed body, or null.
export function get(path) {
  return request(path, { signal: /** @type {any} */ (AbortSignal).timeout(8000) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
}

export function post(path, options) {
  return request(path, { method: "POST", ...options })
    .then((response) => response.json())
    .catch(() => NO_ANSWER);
}

export const command = (message) => post("api/command", { body: JSON.stringify(message) });

export async function logIn(password) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(`:${password}`));
  const reply = await post("api/login", {
    headers: { ...headers(), Authorization: `Basic ${btoa(bytes)}` },
  });
  if (reply.ok) session.token = reply.result;
  return reply;
}

// Runs `step` over and over while someone is logged in and can see the page.
export function whileWatched(step) {
  let running = false;
  async function run() {
    if (running) return;
    running = true;
    while (session.token && !document.hidden) await step().catch(() => pause(1000));
    running = false;
  }
  addEventListener("session", run);
  document.addEventListener("visibilitychange", run);
}
