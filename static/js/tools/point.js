import { drawPoints } from "./tool.js";

/** @type {import("./tool.js").Tool} */
export const point = {
  name: "point",
  label: "Point",
  hint: "Click to place one point.",
  edits: "points",
  settings: ["className"],
  start(applet, pane, pixel, brush) {
    drawPoints(applet, pane, [pixel], brush);
    return {};
  },
};
