/** What the user's edits mean for the runs: which go on from here, and which start afresh. */
import { selectedIndex } from "./scene.js";

/** @import {Applet} from "../applet.js" */
/** @import {Pane} from "../draw/pane.js" */
/** @import {Data} from "./data.js" */
/** @import {Method, Model} from "./scene.js" */

/** Settings that say where nodes start or how many there are, and so replace placed nodes. */
const START_SETTINGS = ["kind", "init", "shape", "lattice", "max_nodes", "n_init", "random_state"];

/** @param {Applet} applet Live mode shows only where learning ends. */
function restartStep({ scene }) {
  return scene.view.live ? Infinity : 0;
}

/**
 * Stops on a whole step, so that an edit applies to a real frame.
 * @param {Applet} applet
 */
function settle(applet) {
  applet.player.pause();
  if (!applet.store.drafting) applet.player.step = Math.floor(applet.player.step);
  applet.compose();
}

/**
 * The method that goes on from the pane's frame.
 * @param {Applet} applet
 * @param {Pane} pane
 * @returns {Method}
 */
function goingOn({ session }, { run, frame, stale }) {
  if (stale || !frame || frame.projected) return run.method;
  if (frame.step === 0 || frame.step === run.firstStep) return frame.origin;
  return { ...frame.origin, start: session.branch(run, frame) };
}

/**
 * Once one map starts again on today's points, another's steps on earlier points would not be
 * comparable. The session finds those steps by the record's identity, so a copy has none.
 * @param {Method} method
 * @returns {Method}
 */
function withoutPast(method) {
  const { start } = method;
  return start?.resume ? { ...method, start: structuredClone(start) } : method;
}

/**
 * Changes the points, as part of a gesture. Maps that have learned go on from where they are.
 * @param {Applet} applet
 * @param {(data: Data) => Data} change
 */
export function draftPoints(applet, change) {
  settle(applet);
  const { store, scene } = applet;
  const before = store.drafting ? scene.data : applet.pane.data;
  const data = change(before);
  if (data === before) return;
  if (scene.view.live) return store.draft({ data }, Infinity);
  const methods = store.drafting
    ? scene.methods
    : applet.stage.panes.map((pane) => goingOn(applet, pane));
  store.draft({ data, methods });
}

/**
 * Changes one map's nodes, as part of a gesture.
 * @param {Applet} applet
 * @param {number} slot
 * @param {(nodes: number[][]) => number[][]} change
 */
export function draftNodes(applet, slot, change) {
  settle(applet);
  const { store, scene } = applet;
  const pane = applet.stage.panes[slot];
  const method = store.drafting ? scene.methods[slot] : goingOn(applet, pane);
  const start = method.start ?? (pane.frame && { nodes: pane.frame.nodes });
  const nodes = change(start?.nodes ?? []);
  const resume = nodes.length > 0 ? start?.resume : undefined;
  // Earlier points are on show when the timeline is before an edit; the others go back with them.
  const data = store.drafting ? scene.data : pane.data;
  const methods =
    data === scene.data ? scene.methods : applet.stage.panes.map((other) => goingOn(applet, other));
  const edited = methods.with(slot, { ...method, start: { nodes, resume } });
  if (resume && !scene.view.live) store.draft({ data, methods: edited });
  else store.draft({ data, methods: edited.map(withoutPast) }, restartStep(applet));
}

/**
 * Puts other points on the canvas; every map starts afresh.
 * @param {Applet} applet
 * @param {Data} data
 * @param {Method[]} methods
 */
export function draftData(applet, data, methods = applet.scene.methods) {
  const { scene, player, store, stage } = applet;
  player.pause();
  stage.refit();
  const sameColumns = data.columns === scene.data.columns;
  const view = {
    ...scene.view,
    bounds: undefined,
    node: undefined,
    projection: sameColumns ? scene.view.projection : undefined,
  };
  // The sheet and the class colours that came with a table leave with it.
  const leavesTable = scene.data.name !== undefined && data.name === undefined;
  if (leavesTable) {
    Object.assign(view, { map: undefined, layers: [...new Set(["colors", ...view.layers])] });
  }
  const restarted = methods.map(leavesTable ? onChain : afresh);
  store.draft({ data, view, methods: restarted }, restartStep(applet));
}

/** @param {Method} method */
function onChain(method) {
  const { shape, lattice: _lattice, schedule: _schedule, ...model } = method.model;
  return afresh(Array.isArray(shape) ? { ...method, model } : method);
}

/**
 * @param {Applet} applet
 * @param {Data} data
 * @param {Method[]} [methods]
 */
export function replaceData(applet, data, methods) {
  draftData(applet, data, methods);
  applet.store.commit();
}

/** @param {Method} method */
export function afresh(method) {
  return method.start ? { ...method, start: undefined } : method;
}

/**
 * Sets the methods, and goes back to the first step.
 * @param {Applet} applet
 * @param {Method[]} methods
 * @param {number} [selected]
 */
function draftMethods(applet, methods, selected = applet.scene.view.selected) {
  applet.player.pause();
  const view = { ...applet.scene.view, selected: selected || undefined, node: undefined };
  applet.store.draft({ methods: methods.map(withoutPast), view }, restartStep(applet));
}

/**
 * @param {Applet} applet
 * @param {Method[]} methods
 * @param {number} [selected]
 */
export function replaceMethods(applet, methods, selected) {
  draftMethods(applet, methods, selected);
  applet.store.commit();
}

/**
 * Changes settings of the selected method. Placed nodes stay, unless the change is about them.
 * @param {Applet} applet
 * @param {Partial<Model> & {per_sample?: boolean}} change
 */
export function draftSettings(applet, change) {
  const { scene, options } = applet;
  const slot = selectedIndex(scene);
  const before = scene.methods[slot];
  const { per_sample, kind, ...settings } = {
    per_sample: before.per_sample,
    ...before.model,
    ...change,
  };
  const { parameters } = options.models[kind];
  const kept = Object.entries(settings).filter(
    ([key, value]) => key in parameters && value !== undefined && value !== parameters[key].default,
  );
  /** @type {Model} */
  const model = { kind, ...Object.fromEntries(kept) };
  const keepsNodes = before.start && !START_SETTINGS.some((key) => key in change);
  const method = {
    model,
    start: keepsNodes ? { nodes: before.start?.nodes ?? [] } : undefined,
    per_sample: (per_sample && model.rule === "online") || undefined,
  };
  draftMethods(applet, scene.methods.with(slot, method));
}
