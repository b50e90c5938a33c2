/** The card under the canvas: the race's buttons, over its histogram. */
import { assign, fill, html, icon } from "../dom.js";
import { count } from "../format.js";
import { PICKS, USUAL_RESTARTS } from "./contest.js";
import { histogram, runButton } from "./histogram.js";

/** @import {Applet} from "../applet.js" */
/** @import {Contest} from "./contest.js" */
/** @import {Actions} from "./race.js" */

const RESTARTS = [10, 30, USUAL_RESTARTS, 300, 1000];

/**
 * @param {Applet} applet
 * @param {Actions} actions
 */
export function track(applet, actions) {
  /** @type {Contest | undefined} */
  let shown;
  const go = html("button", { type: "button", class: "button primary", onclick: actions.goOrStop });
  const picks = Object.entries(PICKS).map(([key, word]) => {
    const attributes = runButton(() => shown?.result?.picks[key], actions);
    const names = {
      "aria-label": `Replay the ${key} random start`,
      title: `Replay the ${key} random start`,
    };
    return html("button", { ...attributes, ...names, class: "button small" }, icon("play"), word);
  });
  const restarts = html("select", {
    "aria-label": "Random starts",
    onchange: () => applet.store.look({ restarts: Number(restarts.value) }),
  });
  const small = { type: "button", class: "button small quiet" };
  const sweep = html("button", { ...small, onclick: actions.sweep }, "Sweep…");
  const csv = html("button", { ...small, onclick: actions.export }, icon("download"), "CSV");
  const extras = html("div", { class: "extras" }, restarts, sweep, csv);
  const progress = html("progress", { "aria-label": "Random starts finished" });
  const chart = histogram(actions);
  const controls = html(
    "div",
    { class: "race-controls" },
    go,
    html("div", { class: "picks" }, ...picks),
    extras,
  );
  const element = html(
    "section",
    { class: "race-track card", "aria-label": "Race", tabindex: -1 },
    controls,
    chart.element,
    progress,
  );

  /**
   * @param {Contest | undefined} contest
   * @param {boolean} isSlow Whether it has run long enough to be worth stopping.
   * @param {number} wanted The restarts that the scene asks for.
   * @param {unknown} _embed
   */
  function showControls(contest, isSlow, wanted, _embed) {
    shown = contest;
    fill(go, icon(isSlow ? "close" : "dice"), isSlow ? "Stop" : "Race again");
    for (const button of [...picks, csv]) assign(button, { "aria-disabled": !contest?.result });
    const offered = RESTARTS.filter((n) => n <= applet.options.limits.max_restarts);
    const choices = [...new Set([...offered, wanted])].sort((one, other) => one - other);
    if (String(choices) !== String([...restarts.options].map(({ value }) => value))) {
      fill(restarts, ...choices.map((value) => html("option", { value }, count(value, "run"))));
    }
    restarts.value = String(wanted);
    go.hidden = !applet.offers("play");
    extras.hidden = !applet.offers("race");
    progress.hidden = !isSlow;
  }

  /**
   * @param {Contest | undefined} contest
   * @param {number} revealed
   */
  function showChart(contest, revealed) {
    chart.show(contest, revealed);
    assign(progress, { value: revealed, max: contest?.terms.restarts });
  }
  return { element, chart: chart.element, showControls, showChart };
}
