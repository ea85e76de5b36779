// Takes a file that is dropped on any page to the page that asks about it. The file stays in this tab's memory only.
import { href } from "./dom.js";

/** @type {File | null} */
let brought = null;

/** @type {() => File | null} */
export const broughtFile = () => brought;

/** @param {File | null} file */
export function bring(file) {
  brought = file;
  if (file && location.hash === href("bring")) dispatchEvent(new HashChangeEvent("hashchange"));
  else if (file) location.hash = href("bring");
}

export function acceptDrops() {
  /** @type {(event: DragEvent) => boolean} */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault(); // or else the browser would leave the catalog for the file
    bring(event.dataTransfer?.files[0] ?? null);
  });
}
