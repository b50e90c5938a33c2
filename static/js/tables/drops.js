/** A file dropped or cells pasted anywhere on the page. */

/** @import {Applet} from "../applet.js" */

/**
 * @param {Applet} applet
 * @param {(given: File | string) => void} take
 */
export function listenForData(applet, take) {
  const isWelcome = () => applet.offers("data") && applet.offers("patterns");
  /** @param {boolean} on */
  const invite = (on) => document.body.classList.toggle("dropping", on);

  // Even a file that is not welcome must be caught, or the browser would leave the page for it.
  /** @param {DragEvent} event */
  const accept = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = isWelcome() ? "copy" : "none";
    invite(isWelcome());
  };
  addEventListener("dragenter", accept);
  addEventListener("dragover", accept);
  addEventListener("dragleave", (event) => event.relatedTarget || invite(false));
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    invite(false);
    if (!file) return;
    event.preventDefault();
    if (isWelcome()) take(file);
  });

  document.addEventListener("paste", ({ target, clipboardData }) => {
    const FIELDS = "input[type=text], input[type=number], textarea, dialog:not(.open-dialog)";
    if (!isWelcome() || (target instanceof Element && target.closest(FIELDS))) return;
    // A spreadsheet offers a picture of its cells too, as a file.
    const given = clipboardData?.getData("text/plain") || clipboardData?.files[0];
    if (given) take(given);
  });
}
