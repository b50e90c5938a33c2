/** The maps in words: one node in a line, and all of them in a table. */
import { html } from "../dom.js";
import { count, number } from "../format.js";
import { cellsTable } from "../ui/cells.js";
import { openDialog } from "../ui/dialog.js";
import { planesOnShow } from "./sheets.js";

/** @import {Frame} from "../run/frames.js" */
/** @import {View} from "../scene/scene.js" */
/** @import {Maps, Sheet} from "./sheets.js" */

const MOST_VALUES_TOLD = 4;

/**
 * @param {Frame} frame
 * @param {Maps} maps
 * @param {number} node
 */
const classOf = ({ data }, { majority }, node) => data.classNames[majority?.[node] ?? -1];

/**
 * The page counts nodes from 1; exports and Python index them from 0.
 * @param {Frame} frame
 * @param {Maps} maps
 * @param {Sheet[]} sheets
 * @param {number} node
 */
export function describeNode(frame, maps, sheets, node) {
  const name = classOf(frame, maps, node);
  const values = sheets
    .filter(({ kind }) => kind === "planes")
    .slice(0, MOST_VALUES_TOLD)
    .map(({ title, values }) => `${title} ${number(Number(values[node]), 3)}`);
  const facts = [
    count(maps.hits[node], "point") + (name === undefined ? "" : `, most often ${name}`),
    ...(values.length > 0 ? values : [`${number(maps.u_matrix[node], 3)} from its neighbours`]),
  ];
  return `Node ${node + 1} (index ${node}): ${facts.join("; ")}.`;
}

/**
 * @param {Frame} frame
 * @param {Maps} maps
 * @param {View} view
 */
export function openTextForm(frame, maps, view) {
  const { nodes, data, header } = frame;
  const [, across] = /** @type {number[]} */ (header.shape);
  const features = planesOnShow(view, data.columns);
  const headings = ["Node", "Row", "Column", "U-matrix", "Hits"];
  if (maps.majority) headings.push("Commonest class");
  const rows = nodes.map((place, node) => [
    ...[node, Math.floor(node / across), node % across].map((index) => String(index + 1)),
    number(maps.u_matrix[node]),
    String(maps.hits[node]),
    ...(maps.majority ? [classOf(frame, maps, node) ?? ""] : []),
    ...features.map((column) => number(place[column])),
  ]);
  openDialog(
    `The map at step ${frame.step}`,
    "map-table",
    cellsTable("Nodes", [...headings, ...features.map((column) => data.columns[column])], rows),
    html("p", { class: "hint" }, "Row 1 is at the bottom of the picture."),
  );
}
