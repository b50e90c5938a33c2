/** Distances and hit tests, in pixels. */

/**
 * @param {number[]} a
 * @param {number[]} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} fraction
 */
export function between(from, to, fraction) {
  return from.map((value, i) => value + (to[i] - value) * fraction);
}

/**
 * @param {number[]} point
 * @param {number[]} start
 * @param {number[]} end
 */
export function distanceToSegment([x, y], start, end) {
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const along = ((x - start[0]) * dx + (y - start[1]) * dy) / (dx * dx + dy * dy) || 0;
  const fraction = Math.max(0, Math.min(1, along));
  return Math.sqrt((start[0] + fraction * dx - x) ** 2 + (start[1] + fraction * dy - y) ** 2);
}

/**
 * The index of the least of `distances`, if it is within `reach`.
 * @param {number[]} distances
 * @param {number} reach
 */
export function nearestWithin(distances, reach = Infinity) {
  const least = Math.min(...distances);
  return least <= reach && distances.length > 0 ? distances.indexOf(least) : undefined;
}
