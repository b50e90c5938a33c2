/** @import {Trace} from "./painter.js" */

/**
 * A trace as the `d` of an SVG path.
 * @param {Trace} trace
 */
export function pathData(trace) {
  /** @type {string[]} */
  const commands = [];
  /** @param {number} value */
  const short = (value) => Math.round(100 * value) / 100;
  trace({
    moveTo: (x, y) => commands.push(`M${short(x)} ${short(y)}`),
    lineTo: (x, y) => commands.push(`L${short(x)} ${short(y)}`),
    closePath: () => commands.push("Z"),
    circle(x, y, radius) {
      const r = short(radius);
      commands.push(
        `M${short(x - r)} ${short(y)}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
      );
    },
  });
  return commands.join("");
}
