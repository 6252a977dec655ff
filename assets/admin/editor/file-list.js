// A list of the draft's files, with a thumbnail of each small picture.
import { request } from "../api.js";
import { element } from "../dom.js";
import { addressOf } from "./draft.js";
import { block, finder, icon, sync } from "./parts.js";

/** @typedef {import("./draft.js").File} File */

const LARGEST_THUMBNAIL = 6e6;
let queue = Promise.resolve();

// One at a time, and only once in view, so that changes and the preview are not kept waiting.
const watcher = new IntersectionObserver((sightings) => {
  for (const { target, isIntersecting } of /** @type {any} */ (sightings)) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    queue = queue.then(async () => {
      const response = target.isConnected && await request(addressOf("file", target.path));
      if (!response.ok) return;
      const blob = await response.blob();
      const src = URL.createObjectURL(/\.svg$/i.test(target.path)
        ? blob.slice(0, blob.size, "image/svg+xml") : blob);
      const image = element("img", { src, alt: "", draggable: false });
      await image.decode().finally(() => URL.revokeObjectURL(src));
      target.replaceChildren(image);
    }).catch(() => {});
  }
});

function sizeText(bytes) {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

/** @type {(file: File) => HTMLElement[]} Its thumbnail, and its name and size. */
export function fileFace({ path, size, folder }) {
  const picture = /\.(jpe?g|png|gif|webp|avif|bmp|svg)$/i.test(path);
  const thumbnail = Object.assign(block("thumbnail", icon(folder ? "folder" : picture ? "picture" : "file")),
    { path });
  if (picture && size < LARGEST_THUMBNAIL) watcher.observe(thumbnail);
  return [thumbnail,
    block("words", element("bdi", {}, path), element("small", {}, folder ? "folder" : sizeText(size)))];
}

/**
 * @type {(files: () => File[], makeRow: (file: File) => HTMLElement) =>
 *   {node: HTMLElement, show: () => void}}
 */
export function fileList(files, makeRow) {
  const list = element("ul", { className: "file-list", ariaLabel: "Files" });
  const { search, pages, cut } = finder("Find a file", 60, show);
  function show() {
    sync(list, cut(files(), ({ path }) => path), ({ path, size }) => `${size} ${path}`,
      (file) => ({ node: makeRow(file) }));
  }
  return { node: block("part-list", search, list, pages), show };
}
