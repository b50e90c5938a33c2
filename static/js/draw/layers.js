/** The layers that a scene can switch on, and the points and map that it always shows. */
import { isFlat } from "../scene/data.js";
import { between, voronoiCells } from "./geometry.js";
import { line, polygon, polyline } from "./painter.js";
import { classColor } from "./palette.js";
import { earlierIndex, nodesIn } from "./pane.js";

/** @import {Trace} from "./painter.js" */
/** @import {Layer, Shown} from "./picture.js" */

/** More lines than this are a solid wash, and too slow; an even sample stands for them. */
const MOST_RESIDUALS = 2000;
const MOST_TRAIL_CORNERS = 6000;
const SPROUT_SECONDS = 0.45;

/** @type {WeakMap<string[], string[]>} One list for each set of classes, so that painters can cache by it. */
const classPalettes = new WeakMap();

/** @param {Shown} pane */
export function pointRadius({ data, viewport, theme }) {
  const room = Math.min(1, Math.max(0.65, Math.min(viewport.box.width, viewport.box.height) / 420));
  const count = data.ids.length;
  return (
    (count <= 1000 ? 2.8 : count <= 2500 ? 2.2 : count <= 30_000 ? 1.5 : 1) * room * theme.mark
  );
}

/** @param {Shown} pane */
export function nodeRadius({ nodes, viewport, theme }) {
  const room = Math.min(viewport.box.width, viewport.box.height);
  return Math.max(1.2, Math.min(6, room / 60, room / (13 * Math.sqrt(nodes.length)))) * theme.mark;
}

/**
 * @param {Shown} pane
 * @param {number} index
 */
export function pointPixels({ viewport, plane }, index) {
  return viewport.toPixels([plane.points[2 * index], plane.points[2 * index + 1]]);
}

/** @type {Layer} */
export function paintPoints(painter, pane) {
  const { plane, viewport, data, labels, theme, view } = pane;
  if (!classPalettes.has(data.classNames)) {
    classPalettes.set(
      data.classNames,
      data.classNames.map((_, index) => classColor(index)),
    );
  }
  const byNode = labels && view.layers.includes("colors") && !view.race;
  painter.dots({
    viewport,
    points: plane.points,
    radius: pointRadius(pane),
    plain: theme.point,
    groups: byNode ? labels : data.classes,
    colors: byNode ? pane.colors : (classPalettes.get(data.classNames) ?? []),
    marks: data.classes,
  });
}

/** @type {Layer} */
export function paintCells(painter, { pixels, viewport, nodeFills, labels, data, theme }) {
  if (!labels || !isFlat(data)) return; // In a projection, the nearest node on screen is not the nearest.
  const cells = voronoiCells(pixels, viewport.box);
  for (const [i, cell] of cells.entries()) {
    painter.shape((pen) => polygon(pen, cell), { fill: nodeFills[i], alpha: 0.11 });
  }
  /** @type {Trace} */
  const outlines = (pen) => {
    for (const cell of cells) polygon(pen, cell);
  };
  painter.shape(outlines, { stroke: theme.muted, alpha: 0.45 });
}

/** @type {Layer} */
export function paintComponent(painter, { frame, plane, viewport, theme }) {
  if (!frame) return;
  const { mean, scale, components } = frame.header;
  const center = viewport.toPixels(plane.project(mean));
  const ahead = viewport.toPixels(
    plane.project(mean.map((value, j) => value + scale[j] * components[0][j])),
  );
  const stroke = theme.method("pca");
  painter.shape(wholeLine(center, ahead), {
    stroke,
    width: 1.25 * theme.mark,
    dash: [7, 6],
    alpha: 0.75,
  });
  const [x, y] = center;
  const arm = 6 * theme.mark;
  /** @type {Trace} */
  const cross = (pen) => {
    line(pen, [x - arm, y], [x + arm, y]);
    line(pen, [x, y - arm], [x, y + arm]);
  };
  painter.shape(cross, { stroke, width: 2 * theme.mark });
}

/**
 * @param {number[]} from
 * @param {number[]} through
 * @returns {Trace}
 */
function wholeLine(from, through) {
  const PAST_ANY_SCREEN = 5000;
  const reach = PAST_ANY_SCREEN / Math.hypot(through[0] - from[0], through[1] - from[1]);
  return (pen) => {
    if (reach < Infinity) line(pen, between(from, through, -reach), between(from, through, reach));
  };
}

/** @type {Layer} */
export function paintResiduals(painter, pane) {
  const footOf = feetOf(pane);
  if (!footOf) return;
  const size = pane.data.ids.length;
  const stride = Math.ceil(size / MOST_RESIDUALS);
  /** @type {Trace} */
  const trace = (pen) => {
    for (let i = 0; i < size; i += stride) line(pen, pointPixels(pane, i), footOf(i));
  };
  painter.shape(trace, { stroke: pane.theme.alert, alpha: 0.5, width: pane.theme.mark });
}

/**
 * Where each point's residual meets the map, if that is known yet.
 * @param {Shown} pane
 * @returns {((point: number) => number[]) | undefined}
 */
function feetOf({ run, frame, next, glide, stale, data, pixels, labels }) {
  if (!frame || stale) return undefined;
  if (frame.header.measure === "node_fvu") return labels && ((point) => pixels[labels[point]]);
  // Each foot is a blend of nodes, so a nearby step's feet lie on this step's map too.
  const [known] = run.frames
    .filter((other) => other.residuals && other.data === data)
    .sort((a, b) => Math.abs(a.step - frame.step) - Math.abs(b.step - frame.step));
  if (!known?.residuals || Math.abs(known.nodes.length - pixels.length) > 2) return undefined;
  const { nodes, weights } = known.residuals;
  const drawn = glide > 0 && next ? next : frame;
  return (point) => {
    const corners = nodes[point].map((node) => pixels[earlierIndex(node, known, drawn)]);
    return [0, 1].map((axis) =>
      corners.reduce((sum, corner, j) => sum + weights[point][j] * corner[axis], 0),
    );
  };
}

/** @type {Layer} */
export function paintTrails(
  painter,
  { run, frame, next, glide, stale, plane, viewport, pixels, color, theme },
) {
  if (!frame || stale) return;
  const drawn = glide > 0 && next ? next : frame;
  const passed = run.frames.slice(0, run.indexAt(frame.step) + 1);
  const stride = Math.ceil((run.frames.length * pixels.length) / MOST_TRAIL_CORNERS);
  const stops = passed
    .filter((_, index) => index % stride === 0)
    .map((stop) => ({ stop, nodes: nodesIn(stop, plane) }));
  /** @type {Trace} */
  const trace = (pen) => {
    for (const [index, now] of pixels.entries()) {
      const corners = stops.flatMap(({ stop, nodes }) => {
        const node = nodes[index - (drawn.front - stop.front)];
        return node ? [viewport.toPixels(node)] : [];
      });
      polyline(pen, [...corners, now]);
    }
  };
  painter.shape(trace, { stroke: color, alpha: 0.4, width: theme.mark });
}

/** @type {Layer} */
export function paintMap(painter, pane) {
  const { pixels, edges, color, theme, nodeFills, view } = pane;
  const radius = nodeRadius(pane);
  const isLine = pane.run.method.model.kind === "pca" && pixels.length === 2;
  const isMesh = edges.length > pixels.length;
  const width = Math.max(0.8, radius * (isMesh ? 0.28 : 0.5));
  /** @type {Trace} */
  const links = isLine
    ? wholeLine(pixels[0], pixels[1])
    : (pen) => {
        for (const [a, b] of edges) line(pen, pixels[a], pixels[b]);
      };
  if (!isMesh) painter.shape(links, { stroke: theme.surface, width: width + 2.5, alpha: 0.7 });
  // A mesh in full colour would hide the classes beneath it.
  const alpha = isMesh && pane.data.classNames.length > 0 ? 0.45 : 1;
  painter.shape(links, { stroke: color, width, alpha });

  const sprout = sproutOf(pane);
  const colored = view.layers.includes("colors") && pane.labels;
  for (const [i, [x, y]] of pixels.entries()) {
    const size = radius * (isLine ? 1.4 : i === sprout?.index ? 1 + 0.7 * sprout.freshness : 1);
    const fill = (colored && nodeFills[i]) || theme.surface;
    if (colored && radius > 3)
      painter.shape((pen) => pen.circle(x, y, size + 1.6), { fill: theme.surface });
    const stroke = radius > 2 ? (colored ? theme.ink : color) : undefined;
    painter.shape((pen) => pen.circle(x, y, size), {
      fill: stroke ? fill : color,
      stroke,
      width: radius * (colored ? 0.22 : 0.36),
    });
  }
  if (sprout) {
    const [x, y] = pixels[sprout.index];
    const ripple = radius * (1.8 + 3.5 * (1 - sprout.freshness));
    painter.shape((pen) => pen.circle(x, y, ripple), {
      stroke: color,
      width: 2 * theme.mark,
      alpha: sprout.freshness,
    });
  }
}

/**
 * The node that GSOM has only just grown, and how fresh it is: from 1 down to 0.
 * @param {Shown} pane
 */
function sproutOf({ run, frame, next, glide, stale, within, pace, pixels }) {
  if (!frame || stale || run.method.model.kind !== "gsom") return undefined;
  const newest = run.indexAt(frame.step) + (glide > 0 && next ? 1 : 0);
  const span = Math.max(1, pace * SPROUT_SECONDS);
  for (let i = newest; i > 0; i--) {
    const [before, after] = [run.frames[i - 1], run.frames[i]];
    const age = Math.max(0, frame.step + within - after.step);
    if (age >= span) break;
    if (after.nodes.length > before.nodes.length) {
      return {
        index: after.front > before.front ? 0 : pixels.length - 1,
        freshness: 1 - age / span,
      };
    }
  }
  return undefined;
}
