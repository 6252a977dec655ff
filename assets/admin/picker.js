// Choosing or dropping a show, as a zip or a folder: #pick-zip, #pick-folder, their inputs and #drop.
import { byId } from "./dom.js";
import { listDropped, packFolder } from "./folder.js";

const isZip = (name) => /\.zip$/i.test(name);

/**
 * `take` gets the show's name and the body to upload; `refuse` gets why what came is no show.
 * @type {(refuse: (cause: string) => void, take: (name: string, body: Blob) => void) => void}
 */
export function takeShows(refuse, take) {
  // `names` are of what was chosen, and `entries` of all the files in that.
  function offer(names, entries) {
    if (!entries.length)
      return refuse(names.length ? `There are no files in ${names.join(", ")}.` : "That is not a zip or a folder.");
    if (names.length > 1 && names.some(isZip))
      return refuse(`A zip holds a whole show, so send one by itself, not ${names.join(" and ")}.`);
    const [{ path, file }] = entries;
    take(names.length > 1 ? `A set of ${entries.length} files` : names[0],
      entries.length === 1 && isZip(path) ? file : packFolder(entries));
  }

  for (const kind of ["zip", "folder"]) {
    const input = byId(kind);
    const button = byId(`pick-${kind}`);
    const nothing = () => refuse("No folder was chosen, or it has no files in it.");
    button.addEventListener("click", () => button.ariaDisabled === "true" || input.click());
    input.addEventListener("change", () => {
      const entries = [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
      if (entries.length) offer([entries[0].path.split("/")[0]], entries);
      else if (kind === "folder") nothing();
      input.value = "";
    });
    // A browser may take an empty folder for no choice at all.
    if (kind === "folder") input.addEventListener("cancel", nothing);
  }

  for (const type of ["dragover", "dragleave", "drop"])
    addEventListener(type, (/** @type {DragEvent} */ event) => {
      byId("drop").classList.toggle("hovered", type === "dragover" && byId("drop").contains(event.target));
    });
  byId("drop").addEventListener("drop", async ({ dataTransfer }) => {
    const items = [...dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    const names = items.map(({ name }) => name);
    await Promise.all(items.map(listDropped)).then((lists) => offer(names, lists.flat()),
      (error) => refuse(`The browser cannot read all of ${names.join(", ")}: ${error.message}`));
  });
}
