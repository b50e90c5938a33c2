/** Presentation mode: the whole screen, with large type and marks. */
import { assign, byId } from "../dom.js";

/** @param {boolean} on */
function show(on) {
  document.body.classList.toggle("presenting", on);
  assign(byId("present"), { "aria-pressed": on });
}

document.addEventListener("fullscreenchange", () => document.fullscreenElement || show(false));

/** @param {import("../applet.js").Applet} applet Turns it on, or off again. */
export function open({ stage }) {
  const on = !document.body.classList.contains("presenting");
  show(on);
  if (on) {
    // Space and the arrows must reach the timeline, not the button.
    stage.canvas.dataset.focusedBy = "pointer";
    stage.canvas.focus();
    if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  } else if (document.fullscreenElement) document.exitFullscreen();
}
