/** A file may lack some steps. The timeline glides through those, but never rests on one. */
import { byId, fill, onChange } from "../dom.js";
import { count } from "../format.js";

/** @import {Run} from "../run/run.js" */
/** @import {Viewer} from "../viewer.js" */

/**
 * The steps that every run can show truly.
 * @param {Run[]} runs
 * @param {boolean} withResiduals
 */
function stepsHeld(runs, withResiduals) {
  const steps = new Set(runs.flatMap((run) => run.frames.map(({ step }) => step)));
  /** @param {Run} run @param {number} step */
  const holds = (run, step) => {
    const frame = run.frames[run.indexAt(step)];
    const needsFeet = withResiduals && frame.header.measure === "fvu" && !frame.projected;
    return (frame.step >= step || frame === run.last) && (!needsFeet || frame.residuals);
  };
  return [...steps].filter((step) => runs.every((run) => holds(run, step))).sort((a, b) => a - b);
}

/** @param {Viewer} viewer */
export function mountResting(viewer) {
  const { player, source } = viewer;
  const held = onChange((/** @type {boolean} */ withResiduals) => {
    const steps = stepsHeld(source.runs, withResiduals);
    const all = player.last - player.first + 1;
    const what = `${withResiduals ? "residuals for " : ""}${steps.length} of the ${count(all, "step")}`;
    fill(byId("thinned"), steps.length < all && `To stay small, this file holds ${what}.`);
    return steps;
  });
  let rest = player.position;
  let dragging = false;
  byId("curve").addEventListener("pointerdown", () => {
    dragging = true;
  });
  for (const type of ["pointerup", "pointercancel"]) {
    // The drag's last step is still to be drawn.
    addEventListener(type, () =>
      requestAnimationFrame(() => {
        dragging = false;
      }),
    );
  }

  source.fill = (wanted) => {
    const steps = held(viewer.scene.view.layers.includes("residuals"));
    const before = steps.findLast((step) => step <= wanted) ?? player.first;
    const after = steps.find((step) => step >= wanted) ?? player.last;
    const goesBack = dragging ? wanted - before < after - wanted : wanted < rest;
    rest = goesBack ? before : after;
    if (before !== after) player.seek(rest);
  };
  viewer.onRender(() => {
    if (player.playing) rest = Math.floor(player.position);
  });
}
