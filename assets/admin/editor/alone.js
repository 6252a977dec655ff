// The editor as a page of its own, for `vitrine edit`.
import { byId } from "../dom.js";
import { requireLogin } from "../login.js";
import { mount } from "./main.js";

requireLogin("The editor's password");
mount(byId("tab-edit"), false);
