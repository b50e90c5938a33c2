/** How much room words take in a picture. */

/** @typedef {{size: number, weight?: number}} Type */

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);
/** No picture has room for more, and a name may be far longer. */
const MOST_CHARACTERS = 300;

/**
 * @param {string} text
 * @param {Type} type
 * @param {{font: string}} theme
 */
export function textWidth(text, { size, weight = 400 }, { font }) {
  ruler.font = `${weight} ${size}px ${font}`;
  return ruler.measureText(text).width;
}

/**
 * The text, cut short with an ellipsis if it is wider than `room`.
 * @param {string} text
 * @param {number} room
 * @param {Type} type
 * @param {{font: string}} theme
 */
export function shorten(text, room, type, theme) {
  if (textWidth(text, type, theme) <= room) return text;
  const letters = [...text.slice(0, MOST_CHARACTERS)];
  while (letters.length > 1 && textWidth(`${letters.join("")}…`, type, theme) > room) letters.pop();
  return `${letters.join("")}…`;
}
