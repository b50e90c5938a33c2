import { between, distance } from "../draw/geometry.js";
import { drawPoints } from "./tool.js";

/** Points lie evenly along the stroke, however fast the hand moves. */
const POINTS_ACROSS_A_PANE = 130;

/** @type {import("./tool.js").Tool} */
export const pen = {
  name: "pen",
  label: "Pen",
  hint: "Drag to draw a line of points.",
  edits: "points",
  settings: ["className"],
  start(applet, pane, pixel, brush) {
    const { width, height } = pane.viewport.box;
    const spacing = Math.min(width, height) / POINTS_ACROSS_A_PANE;
    let last = pixel;
    drawPoints(applet, pane, [pixel], brush);
    return {
      move(pixels) {
        const along = [];
        for (const target of pixels) {
          while (distance(last, target) >= spacing) {
            last = between(last, target, spacing / distance(last, target));
            along.push(last);
          }
        }
        drawPoints(applet, pane, along, brush);
      },
    };
  },
};
