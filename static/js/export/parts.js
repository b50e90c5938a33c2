/** What the tabs of the export dialog share. */
import { ApiError } from "../api.js";
import { html, icon } from "../dom.js";

/** @import {Applet} from "../applet.js" */
/** @import {Child} from "../dom.js" */

/**
 * @typedef {object} Job
 * @property {Applet} applet
 * @property {string} title Of the picture and the video.
 * @property {AbortSignal} signal Aborted when the tab is left.
 * @property {(task: () => Promise<unknown>) => void} attempt Shows a failure in the dialog.
 *
 * @typedef {(job: Job) => Promise<Child[]>} Tab
 */

const POLL_MS = 30;

/** @param {Applet} applet */
export function subjectOf({ scene: { data }, options }) {
  const pattern = options.patterns.find(({ value }) => value === data.pattern?.name);
  return data.name?.replace(/\.[a-z]\w{1,4}$/i, "") || pattern?.label || "Drawing";
}

/**
 * @param {Applet} applet
 * @param {string} extension
 * @param {string} part
 */
export function fileName(applet, extension, part = "map") {
  const words =
    subjectOf(applet)
      .toLowerCase()
      .slice(0, 60)
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return `${[...words, part].join("-")}.${extension}`;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{primary?: boolean, symbol?: string}} look
 */
export function actionButton(label, onclick, { primary, symbol = "download" } = {}) {
  const attributes = { type: "button", class: primary ? "button primary" : "button", onclick };
  return html("button", attributes, icon(symbol), label);
}

/**
 * @param {Job} job
 * @param {() => void} onInput
 */
export function titleField(job, onInput) {
  const input = html("input", {
    type: "text",
    value: job.title,
    oninput() {
      job.title = input.value;
      onInput();
    },
  });
  return html("label", { class: "field" }, html("span", { class: "caption" }, "Title"), input);
}

/**
 * @param {() => boolean} condition
 * @param {Job} job
 */
export async function waitUntil(condition, { applet, signal }) {
  while (!condition()) {
    const failure = applet.session.runs.find((run) => run.error)?.error;
    if (failure) throw failure;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    signal.throwIfAborted();
  }
}

/** @param {Job} job Resolves once every run has all its frames. */
export async function wholeRuns(job) {
  const { session, player } = job.applet;
  if (!session.runs.every((run) => run.canLearn)) {
    throw new ApiError("There is no run to export yet: a map needs points and nodes.", false);
  }
  session.load();
  await waitUntil(() => player.finished, job);
}
