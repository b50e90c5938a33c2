/** Asks /api/inspect about the frame on show: one request at a time, and always for the newest. */
import { ask, withPoints } from "../api.js";
import { classList } from "../scene/data.js";
import { startingFrom } from "../scene/methods.js";

/** @import {Frame} from "./frames.js" */

/** @param {Frame} frame The part of a request that says which map it is about. */
export function frameFields({ origin, nodes, resume }) {
  return { model: { ...startingFrom(origin.model, nodes), init: undefined }, nodes, resume };
}

/**
 * @param {Frame} frame
 * @param {string[]} include
 * @param {{node?: number}} fields
 */
export function inspect(frame, include, fields = {}) {
  const classes =
    include.includes("maps") || include.includes("classes") ? classList(frame.data) : undefined;
  return ask(
    "inspect",
    withPoints(frame.data, { ...frameFields(frame), classes, include, ...fields }),
  );
}

/**
 * Gives a function to call on every repaint with what is wanted. It runs `task` whenever that has
 * changed and no earlier task is under way, so a playing run is followed as fast as answers come.
 * @template {unknown[]} A
 * @param {(...wanted: A) => Promise<unknown>} task
 * @param {() => void} onDone
 * @returns {(...wanted: A) => void}
 */
export function follower(task, onDone) {
  /** @type {A | undefined} */
  let asked;
  let busy = false;
  return async (...wanted) => {
    if (busy || (asked && wanted.every((it, i) => it === asked?.[i]))) return;
    asked = wanted;
    busy = true;
    await task(...wanted);
    busy = false;
    onDone();
  };
}
