/** Voronoi outlines, in pixels. */
import { between } from "./geometry.js";

/** @import {Box} from "./viewport.js" */

/**
 * The outline of the part of `box` that is nearer to each site than to any other.
 * @param {number[][]} sites
 * @param {Box} box
 */
export function voronoiCells(sites, { left, top, width, height }) {
  const [right, bottom] = [left + width, top + height];
  return sites.map((site, index) => {
    let cell = [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
    let reach = Infinity;
    // Neighbours on the lattice come first: they shrink the cell, so that the rest are skipped.
    for (let turn = 1; turn < sites.length && cell.length > 0; turn++) {
      const offset = turn % 2 ? (turn + 1) / 2 : -turn / 2;
      const otherIndex = (index + offset + sites.length) % sites.length;
      const other = sites[otherIndex];
      const squared = squaredDistance(other, site);
      if (squared === 0 && otherIndex < index) return []; // A tie goes to the lowest index.
      if (squared === 0 || squared > reach) continue;
      const clipped = nearerHalf(cell, site, other);
      if (clipped === cell) continue;
      cell = clipped;
      reach = 4 * cell.reduce((most, corner) => Math.max(most, squaredDistance(corner, site)), 0);
    }
    return cell;
  });
}

/**
 * @param {number[][]} polygon
 * @param {number[]} site
 * @param {number[]} other
 */
function nearerHalf(polygon, site, other) {
  const dx = other[0] - site[0];
  const dy = other[1] - site[1];
  const halfway = (dx * (site[0] + other[0]) + dy * (site[1] + other[1])) / 2;
  /** @param {number[]} corner */
  const beyond = (corner) => corner[0] * dx + corner[1] * dy - halfway;
  if (polygon.every((corner) => beyond(corner) <= 0)) return polygon;
  const kept = [];
  for (let i = 0; i < polygon.length; i++) {
    const next = polygon[(i + 1) % polygon.length];
    const here = beyond(polygon[i]);
    const there = beyond(next);
    if (here <= 0) kept.push(polygon[i]);
    if (here * there < 0) kept.push(between(polygon[i], next, here / (here - there)));
  }
  return kept;
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function squaredDistance(a, b) {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
}
