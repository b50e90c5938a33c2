/** The grid behind the points, and the words in a pane's corners. */
import { number, percent } from "../format.js";
import { measureName, scoreOf } from "../run/frames.js";
import { polyline } from "./painter.js";
import { ticks } from "./viewport.js";

/** @import {Layer} from "./picture.js" */

const PIXELS_PER_TICK = 95;

/** @type {Layer} */
export function paintAxes(painter, { viewport, plane, data, theme }) {
  const { left, top, width, height } = viewport.box;
  const [right, bottom] = [left + width, top + height];
  const [lowX, lowY, highX, highY] = viewport.visible;
  const spacing = PIXELS_PER_TICK * theme.mark;
  const xs = ticks(lowX, highX, width / spacing);
  const ys = plane.names[1] ? ticks(lowY, highY, height / spacing) : [];
  painter.shape(
    (pen) => {
      for (const x of xs.map((value) => Math.round(viewport.x(value)) + 0.5)) {
        polyline(pen, [
          [x, top],
          [x, bottom],
        ]);
      }
      for (const y of ys.map((value) => Math.round(viewport.y(value)) + 0.5)) {
        polyline(pen, [
          [left, y],
          [right, y],
        ]);
      }
    },
    { stroke: theme.grid },
  );
  const size = 11 * theme.mark;
  const style = { color: theme.muted, size };
  // A table's axes are named, in the corners that the last ticks would take.
  const named = data.name !== undefined;
  const nameWidth = named ? (plane.names[0].length + 4) * size * 0.62 : 0;
  for (const value of xs) {
    const x = viewport.x(value);
    if (x < left + 3 * size || x > right - 2 * size - nameWidth) continue;
    painter.text(number(value, 12), x, bottom - 0.6 * size, { ...style, align: "center" });
  }
  for (const value of ys) {
    const y = viewport.y(value);
    if (y < top + 5.5 * size || y > bottom - 2 * size) continue;
    painter.text(number(value, 12), left + 0.6 * size, y + 0.35 * size, style);
  }
  if (!named) return;
  const name = { ...style, weight: 600, halo: theme.surface };
  painter.text(`${plane.names[0]} →`, right - 0.8 * size, bottom - 0.6 * size, {
    ...name,
    align: "end",
  });
  if (plane.names[1])
    painter.text(`↑ ${plane.names[1]}`, left + 0.6 * size, top + 4.2 * size, name);
}

/** @type {Layer} */
export function paintCaption(
  painter,
  { viewport, plane, frame, theme, name, color, titled, slot },
) {
  const { left, top, width } = viewport.box;
  const size = (width < 260 ? 12 : 14) * theme.mark;
  const halo = theme.surface;
  if (titled) {
    const score = frame ? `  ${measureName(frame)} ${percent(scoreOf(frame))}` : "";
    painter.text(name + score, left + 0.7 * size, top + 1.5 * size, {
      color,
      size,
      weight: 650,
      halo,
    });
  }
  if (plane.caption && (slot === 0 || !titled)) {
    const small = 11 * theme.mark;
    const y = top + (titled ? 1.5 * size + 1.2 * small : 1.9 * small);
    painter.text(plane.caption, left + 0.6 * small, y, { color: theme.muted, size: small, halo });
  }
}
