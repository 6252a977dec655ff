// One labelled input for a parameter, which gives only finished edits.
import { element } from "./dom.js";
import { makeInput } from "./inputs.js";

/**
 * @typedef {object} Param As `vitrine keys --json` gives it, and:
 * @property {string} [id] Of the input.
 * @property {string} [name]
 * @property {string} [label]
 * @property {string} [help]
 * @property {string} [type]
 * @property {number} [min]
 * @property {number} [max]
 * @property {string[]} [choices] For text or a file, they are only offered.
 * @property {string} [initial] What holds while there is no value; shown as a placeholder.
 * @property {boolean} [secret] It is never shown: any value given to show() only says that it is set.
 * @property {boolean} [required] There is then no Reset button.
 * @property {boolean} [repeats] One value to a line.
 * @property {boolean} [multiline] Enter then begins a line, and Ctrl+Enter finishes.
 * @property {boolean} [words] Visitors read it, or the file that it names.
 * @property {boolean} [folder]
 * @property {boolean} [target] Its value is where a tap leads.
 * @property {boolean} [inherited] Left out, it is the show's.
 * @property {boolean} [universal] It is the same in every language.
 *
 * @typedef {object} Field
 * @property {HTMLElement} node It sends a bubbling "editbegin" as an edit begins.
 * @property {(value?: string | null) => void} show Null or "" is no value. An edit is not disturbed.
 * @property {(text?: string | null) => void} complain Null or "" takes the complaint away.
 * @property {string} text What is in it now.
 * @property {boolean} editing Whether it holds something that has not been committed and taken.
 */

let fieldsMade = 0;

/**
 * `commit` gets the text of a finished edit: Enter, leaving the field, letting go of a slider.
 * It gets "" for going back to the default. Escape drops an edit. If `commit` gives a promise, the
 * text stays until that settles; and if it settles on a refusal ({ok: false, errors}), the field
 * shows why and keeps typed text for another try.
 * `make` gives an input of another kind.
 * @type {(param: Param, commit: (text: string) => any, make?: typeof makeInput) => Field}
 */
export function makeField(param, commit, make = makeInput) {
  const id = param.id ?? `field-${++fieldsMade}`;
  const label = param.label ?? param.name;
  let value = "";
  let state = "shown"; // or "begun", "sent" or "refused"
  let edits = 0;

  const input = make({ ...param, id, label }, { touch, finish, abandon, leave });
  const { main } = input;
  const reset = element("button", {
    type: "button", className: "reset", ariaLabel: `${param.secret ? "Remove" : "Reset"} ${label}`,
    onclick() {
      main.focus();
      input.put("", param.initial ?? "");
      finish("");
    },
  }, param.secret ? "Remove" : "Reset");
  const help = element("p", { id: `${id}:help`, className: "hint" },
    ...(param.help ?? "").split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part)).filter(Boolean));
  const complaint = element("p", { id: `${id}:complaint`, className: "complaint", role: "alert" });
  const node = element("div", { className: "field" },
    element("div", { className: "naming" }, element("label", { htmlFor: id }, label), reset),
    element("div", { className: "inputs" }, ...input.nodes), help, complaint);
  node.dataset.type = param.secret || param.repeats ? "text" : param.type ?? "text";
  main.id = id;
  main.setAttribute("aria-describedby", `${help.id} ${complaint.id}`);
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || state === "shown" || state === "sent") return;
    event.preventDefault();
    event.stopPropagation();
    abandon();
  });

  function enter(next) {
    const begins = state !== "begun" && next === "begun";
    node.dataset.state = state = next;
    if (begins) node.dispatchEvent(new Event("editbegin", { bubbles: true }));
    if (state !== "shown") return;
    reset.hidden = !value || Boolean(param.required);
    if (param.secret) input.put("", value ? "Set. Type to replace it." : param.initial ?? "Not set");
    else input.put(value, param.initial ?? "");
  }

  function complain(text) {
    if (complaint.textContent !== (text ?? "")) complaint.textContent = text ?? "";
    main.ariaInvalid = text ? "true" : null;
  }

  function touch() {
    edits++;
    enter("begun");
  }

  function abandon() {
    if (main.ariaInvalid && node.dataset.refused) complain("");
    delete node.dataset.refused;
    enter("shown");
  }

  function leave() {
    const isRetry = state === "refused" && main === document.activeElement;
    if (state !== "begun" && !isRetry) return;
    if (main.value === (param.secret ? "" : value)) abandon();
    else finish(main.value);
  }

  async function finish(text) {
    touch();
    const edit = edits;
    const before = value;
    complain("");
    enter("sent");
    const reply = await commit(text);
    if (edit !== edits) return;
    if (reply?.ok === false) {
      complain(reply.errors?.join(" "));
      node.dataset.refused = "yes";
      enter(text && main.matches("[type=text], [type=password], textarea") ? "refused" : "shown");
      return;
    }
    delete node.dataset.refused;
    if (value === before) value = param.secret && text ? "set" : text; // until show() says otherwise
    enter("shown");
  }

  enter("shown");
  return {
    node,
    complain,
    show(shown) {
      value = String(shown ?? "");
      if (state === "shown") enter("shown");
    },
    get text() { return main.value; },
    get editing() { return state !== "shown"; },
  };
}
