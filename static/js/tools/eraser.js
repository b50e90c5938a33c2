import { distanceToSegment } from "../draw/geometry.js";
import { erasePoints } from "../scene/data.js";
import { draftPoints } from "../scene/edits.js";

/** @type {import("./tool.js").Tool} */
export const eraser = {
  name: "eraser",
  label: "Eraser",
  hint: "Drag over points to remove them.",
  edits: "points",
  settings: ["radius"],
  start(applet, { viewport }, pixel, brush) {
    let last = pixel;
    /** @param {number[][]} pixels The whole path counts, not only the samples on it. */
    const move = (pixels) => {
      const path = [last, ...pixels];
      last = path[pixels.length];
      /** @param {number[]} at */
      const touched = (at) =>
        pixels.some((end, i) => distanceToSegment(at, path[i], end) <= brush.radius);
      draftPoints(applet, (data) =>
        erasePoints(data, (x, y) => touched([viewport.x(x), viewport.y(y)])),
      );
    };
    move([pixel]);
    return { move };
  },
};
