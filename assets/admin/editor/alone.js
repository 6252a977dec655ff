// The editor as a page of its own, for `vitrine edit`.
import { byId } from "../dom.js";
import { requireLogin } from "../login.js";
import { mount } from "./main.js";

// A file that is dropped beside the editor must not take the page's place.
for (const type of ["dragover", "drop"])
  addEventListener(type, (/** @type {DragEvent} */ event) =>
    event.dataTransfer.types.includes("Files") && event.preventDefault());

requireLogin("The editor's password");
mount(byId("tab-edit"), false);
