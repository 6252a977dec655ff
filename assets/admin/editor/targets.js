// Where a button, a tap or the end of a clip leads: its name in plain words, and the dialog that chooses it.
import { element } from "../dom.js";
import { dialog } from "./dialogs.js";
import { kindOf, languageName, languages, outline, partNamed, plain, valueOf } from "./outline.js";
import { block, button, finder, sync } from "./parts.js";

export const WHEN_IDLE =
  { none: "Nothing special", demo: "A phantom finger shows how", playlist: "Every scene in turn" };

/** @returns {Record<string, string>} The targets that are not scenes. */
export const ways = () => ({
  next: "Next", previous: "Previous", back: "Back", home: "Home", reset: "Start again",
  ...languages().length > 1 && Object.fromEntries([["language", "Next language"],
    ...languages().map((code) => [`language:${code}`, languageName(code, code)])]),
});

/** @type {(target: string, words: Record<string, string>) => string} */
export const targetName = (target, words) =>
  (partNamed(target)?.kind === "scene" ? `Scene “${partNamed(target).name}”`
  : Object.entries(words).find(([word]) => plain(word) === plain(target))?.[1] ?? target);

/** @type {(title: string, words: Record<string, string>) => Promise<string | undefined>} */
export const pickTarget = (title, words) => dialog(title, (done) => {
  const list = element("ul", { className: "file-list", ariaLabel: "Scenes" });
  const about = (scene) => valueOf(scene, "caption") ?? kindOf(scene);
  const makeRow = (scene) => ({ node: element("li", {},
    button(block("words", element("bdi", {}, scene.name), element("small", {}, about(scene))),
      () => done(scene.name))) });
  const show = () => sync(list, cut(outline().scenes, (scene) => `${scene.name} ${about(scene)}`),
    ({ name }) => name, makeRow);
  const { search, pages, cut } = finder("Find a scene", 60, show);
  show();
  return [
    block("adders", ...Object.entries(words).map(([word, name]) => button(name, () => done(word), "small"))),
    element("h2", {}, "Or a scene"), block("part-list", search, list, pages),
  ];
}, "wide");
