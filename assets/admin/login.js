// Logging in and out.
import { headers, patience, pause, post, session } from "./api.js";
import { byId, element } from "./dom.js";

// So much of a token ends its session, and does nothing else (web/access.h).
const STUB_LETTERS = 16;
const STUB = "logout:";
const UNTOLD = "You are logged out of this browser. No answer came, so the login is ended at the "
  + "other end as soon as this page reaches it.";

const password = element("input",
  { id: "password", type: "password", autocomplete: "current-password", required: true });
const problem = element("p", { id: "login-problem", role: "alert" });
const notice = element("p", { id: "login-notice", className: "hint", role: "status" });

async function logIn(text) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(`:${text}`));
  const reply = await post("api/login", {
    headers: { ...headers(), Authorization: `Basic ${btoa(bytes)}` }, signal: patience(15000),
  });
  problem.textContent = reply.lost ? "No answer came. Try again." : reply.errors?.[0] ?? "";
  if (!reply.lost) password.value = "";
  if (reply.ok) session.token = reply.result;
}

// A logout is remembered, also across visits, until it has been heard.
async function deliverLogouts() {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(STUB))) {
    while (!(await post("api/abandon", { body: key.slice(STUB.length), signal: patience() })).ok) {
      notice.textContent = UNTOLD;
      await pause(1000);
    }
    localStorage.removeItem(key);
  }
  notice.textContent = "";
}

function logOut() {
  localStorage.setItem(STUB + session.token.slice(0, STUB_LETTERS), "");
  session.token = null;
  deliverLogouts();
}

// A printed link has the password in the part that is never sent.
async function enter() {
  const given = new URLSearchParams(location.hash.slice(1)).get("password");
  if (given === null) return;
  history.replaceState(null, "", location.pathname);
  await logIn(given);
}

/**
 * Shows #desk only while someone is logged in, and else a form whose field has this label.
 * A button #logout, if the page has one, logs out.
 * @type {(label: string) => Promise<void>}
 */
export async function requireLogin(label) {
  const form = element("form", { id: "login", className: "card", hidden: true },
    element("img", { src: "icon.svg", alt: "", width: 56, height: 56 }),
    element("h1", {}, "Vitrine"), element("label", { htmlFor: password.id }, label),
    password, problem, element("button", { className: "primary" }, "Log in"), notice);
  document.body.prepend(form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    logIn(password.value);
  });
  addEventListener("session", () => {
    byId("desk").hidden = !session.token;
    form.hidden = Boolean(session.token);
    password.focus();
  });
  byId("logout")?.addEventListener("click", logOut);
  addEventListener("hashchange", enter);
  deliverLogouts();
  await enter();
  dispatchEvent(new Event("session"));
}
