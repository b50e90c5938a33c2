/** Puts a table on the canvas, with the map and the view that suit it. */
import { afresh } from "../scene/edits.js";
import { conflictIn } from "../scene/methods.js";
import { announce } from "../ui/announcer.js";
import { describeData } from "./wording.js";

/** @import {Applet} from "../applet.js" */
/** @import {Data} from "../scene/data.js" */
/** @import {Method, Model} from "../scene/scene.js" */

/** @typedef {"sheet" | "curve"} Form */

export const TABLE_PREPARATION = { scale: "zscore" };
const MOST_SUGGESTED_NODES = 300;

/** @type {WeakSet<Model>} Sheets that were sized here, and so are sized anew for another table. */
const suggested = new WeakSet();

/** @param {Method} method */
export const formOf = ({ model }) => (Array.isArray(model.shape) ? "sheet" : "curve");

/**
 * @param {number} features
 * @returns {Form}
 */
export const usualForm = (features) => (features > 2 ? "sheet" : "curve");

/**
 * About 5√n nodes, a common rule of thumb, on a sheet a little wider than it is tall.
 * @param {number} rows
 * @param {number} mostNodes
 */
function sheetFor(rows, mostNodes) {
  const nodes = Math.min(5 * Math.sqrt(rows), rows, MOST_SUGGESTED_NODES, mostNodes);
  const side = Math.max(2, Math.round(Math.sqrt(0.8 * nodes)));
  const shape = [side, Math.max(2, Math.floor(nodes / side))];
  // A constant width of 4 leaves a sheet this small too stiff to show clusters.
  return { shape, lattice: "hexagonal", schedule: "shrink-each-step" };
}

/**
 * The user's own methods if they have the form; else their starts on a map that has.
 * @param {Applet} applet
 * @param {Data} data
 * @param {Form} form
 * @returns {Method[]}
 */
function methodsFor({ scene, options }, data, form) {
  const fits = scene.methods.every((it) => formOf(it) === form && !suggested.has(it.model));
  if (fits) return scene.methods.map(afresh);
  const layout = form === "sheet" ? sheetFor(data.ids.length, options.limits.max_nodes) : {};
  /** @type {Model[]} */
  const starts = scene.methods
    .filter(({ model }) => model.kind === "som")
    .map(({ model: { kind, init, random_state } }) => ({ kind, init, random_state, ...layout }))
    .filter((model) => !conflictIn(model, options));
  const distinct = [...new Map(starts.map((model) => [JSON.stringify(model), model])).values()];
  const models = distinct.length > 0 ? distinct : [{ kind: "som", ...layout }];
  if (form === "sheet") for (const model of models) suggested.add(model);
  return models.map((model) => ({ model }));
}

/**
 * One undo takes it back. The timeline opens at its end, where the map has something to say.
 * @param {Applet} applet
 * @param {Data} data
 * @param {Form} form
 */
export function showTable(applet, data, form = usualForm(data.columns.length)) {
  const { view, embed, data: before } = applet.scene;
  const layers = view.layers.filter((layer) => layer !== "colors");
  const sameColumns = JSON.stringify(before.columns) === JSON.stringify(data.columns);
  const scene = {
    data,
    embed,
    methods: methodsFor(applet, data, form),
    view: {
      ...view,
      layers: data.classNames.length > 0 ? layers : ["colors", ...layers],
      map: form === "sheet" ? (view.map ?? "u_matrix") : undefined,
      projection: sameColumns ? view.projection : undefined,
      first_plane: undefined,
      bounds: undefined,
      node: undefined,
      selected: undefined,
    },
  };
  applet.open({ scene, step: Infinity });
  announce(`Loaded ${describeData(data)}.`);
}
