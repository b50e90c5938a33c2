/** The embed itself, at the size of a course page or a phone, shrunk to the room there is. */
import { fill, html } from "../dom.js";

/** @param {AbortSignal} signal Aborted when the preview is no longer shown. */
export function livePreview(signal) {
  const element = html("div", { class: "preview" });
  let size = { width: 1, height: 1 };
  let shownLink = "";
  const fit = () => {
    const { clientWidth, clientHeight } = element;
    const scale = Math.min(1, clientWidth / size.width, clientHeight / size.height);
    for (const [name, value] of Object.entries({ ...size, scale })) {
      element.style.setProperty(`--${name}`, String(value));
    }
  };
  const observer = new ResizeObserver(fit);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  return {
    element,
    /**
     * @param {string} link
     * @param {{width: number, height: number}} frameSize
     */
    show(link, frameSize) {
      size = frameSize;
      fit();
      if (link === shownLink) return;
      shownLink = link;
      const frame = element.querySelector("iframe");
      // A running embed follows its fragment, with no reload and no entry in the history.
      if (frame?.contentDocument?.querySelector("#applet:not(.loading)")) {
        frame.contentWindow?.location.replace(link);
      } else fill(element, html("iframe", { src: link, title: "Preview of the embed" }));
    },
  };
}
