/** A dialog that repeats the race for several map sizes and schedules. */
import { ApiError, connectionLost, Latest, stream, wasCancelled, withPoints } from "../api.js";
import { assign, fill, html, icon } from "../dom.js";
import { conflictIn } from "../scene/methods.js";
import { openDialog } from "../ui/dialog.js";
import { offerText } from "../ui/hand-over.js";
import { checkbox } from "../ui/widgets.js";
import { termsOf } from "./contest.js";
import { sweepResults } from "./sweep-results.js";

/** @import {Applet} from "../applet.js" */
/** @import {Model} from "../scene/scene.js" */

/**
 * @param {string} text Such as "10, 20" or "5x5; 8 × 12".
 * @returns {(number | number[])[]} From the smallest map up.
 */
function readShapes(text) {
  const words = text.replace(/\s*[x×*]\s*/gi, "x").match(/[^\s,;]+/g) ?? [];
  const odd = words.find((word) => !/^\d+(x\d+)?$/.test(word));
  if (odd || words.length === 0) {
    const cause = odd ? `“${odd}” is not a map size.` : "There are no map sizes.";
    throw new ApiError(`${cause} Write them like 10, 20, 50; or, for grids, like 5x5, 8x8.`, false);
  }
  /** @param {number[]} sides */
  const size = (sides) => sides[0] * (sides[1] ?? 1);
  return [...new Set(words)]
    .map((word) => word.split("x").map(Number))
    .sort((one, other) => size(one) - size(other))
    .map((sides) => (sides.length > 1 ? sides : sides[0]));
}

/**
 * @param {Applet} applet
 * @param {(change: Partial<Model>) => void} raceWith
 */
export function open({ scene, options }, raceWith) {
  const terms = termsOf(scene, options);
  const usual = Array.isArray(terms.model.shape) ? "4x4, 6x6, 8x8, 10x10" : "10, 20, 50, 75, 100";
  const sizes = html("input", {
    type: "text",
    value: usual,
    onkeydown: (e) => e.key === "Enter" && run(),
  });
  const choices = (options.models.som.parameters.schedule.choices ?? []).filter(
    ({ value }) => !conflictIn({ ...terms.model, schedule: value }, options),
  );
  const wanted = new Set(choices);
  const boxes = choices.map((choice) => {
    const box = checkbox({
      label: choice.label,
      onToggle: (on) => (on ? wanted.add(choice) : wanted.delete(choice)),
    });
    box.show(true);
    return box.element;
  });

  const latest = new Latest();
  let [running, csv] = [false, ""];
  const go = html("button", {
    type: "button",
    class: "button primary",
    onclick: () => (running ? cancel() : run()),
  });
  const onclick = () => offerText("The sweep as CSV", csv, "sweep.csv");
  const save = html(
    "button",
    { type: "button", class: "button", onclick },
    icon("download"),
    "CSV",
  );
  const progress = html("progress", { "aria-label": "Races finished" });
  const status = html("p", { role: "status" });
  const results = html("div", { class: "sweep-results" });
  const dialog = openDialog(
    "Sweep",
    "sweep",
    html(
      "div",
      { class: "sweep-settings" },
      html("label", { class: "field" }, "Nodes", sizes),
      html("div", { class: "modes", role: "group", "aria-label": "Schedules" }, ...boxes),
      html("div", { class: "button-row" }, go, save),
    ),
    html("div", { class: "sweep-status" }, progress, status),
    results,
  );
  dialog.addEventListener("close", () => latest.next());

  /**
   * @param {boolean} isRunning
   * @param {string} message
   */
  function showState(isRunning, message) {
    running = isRunning;
    fill(go, running ? "Cancel" : "Run");
    fill(status, message);
    progress.hidden = !running;
    save.disabled = !csv;
  }

  function cancel() {
    latest.next();
    showState(false, `Cancelled after ${progress.value} of ${progress.max} races.`);
  }

  async function run() {
    const signal = latest.next();
    const schedules = choices.filter((choice) => wanted.has(choice));
    csv = "";
    try {
      const shapes = readShapes(sizes.value);
      assign(progress, { value: 0, max: shapes.length * schedules.length });
      showState(true, "Racing…");
      const fields = { ...terms, shapes, schedules: schedules.map(({ value }) => value) };
      /** @type {(line: any) => void} */
      let add;
      await stream("sweep", withPoints(scene.data, fields), signal, (line) => {
        if (line.races) {
          add = sweepResults(results, { schedules, shapes, rivals: line.rivals }, (change) => {
            dialog.close();
            raceWith(change);
          });
        } else if (line.stop) csv = line.csv;
        else {
          add(line);
          progress.value = line.race + 1;
        }
      });
      if (!csv) throw connectionLost();
      showState(
        false,
        `Each row is a race of ${terms.restarts} random starts. Choose its size to open it.`,
      );
    } catch (error) {
      if (error instanceof ApiError) showState(false, error.message);
      else if (!wasCancelled(error)) throw error;
    }
  }
  go.focus();
  run();
}
