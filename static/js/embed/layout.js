/** A few controls share the timeline's card, and leave the canvas the whole width. */
import { assign, byId, onChange } from "../dom.js";

/** @import {Applet} from "../applet.js" */

const ROWS = ["method", "start", "seed", "nodes", "width", "compare"];
const MOST_ROWS_DOCKED = 3;
const FOLDS = ["layers", "measures", "more"];

/** @param {Applet} applet */
export function mountLayout(applet) {
  const [main, panel] = [byId("applet"), byId("panel")];
  const status = main.querySelector(".timeline > .status");
  const hasFewRows = () =>
    ROWS.filter((control) => applet.offers(control)).length <= MOST_ROWS_DOCKED;
  const races = () => applet.scene.view.race || applet.offers("race");
  const firstFold = () => FOLDS.find((control) => applet.offers(control));

  const dock = onChange((/** @type {boolean} */ docked) => {
    if (docked === main.hasAttribute("data-docked")) return;
    assign(main, { "data-docked": docked });
    if (docked) status?.before(panel);
    else main.append(panel);
  });
  /** @type {Element | null} */
  let opened = null;
  // A panel that holds little but folds shows what is in the first.
  const unfold = onChange((/** @type {Element | null} */ fold) => {
    if (!fold) return;
    opened?.removeAttribute("open");
    opened = assign(fold, { open: true });
  });
  applet.onRender(() => {
    const [isSparse, fold] = [hasFewRows() && !races(), firstFold()];
    dock(isSparse && !fold);
    // A table's own fold of settings goes with "more", and comes before it.
    const which = fold === "more" ? ":not([hidden], .withheld)" : `[data-control="${fold}"]`;
    unfold(isSparse ? panel.querySelector(`details${which}`) : null);
  });
}
