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
  const arrange = onChange((/** @type {unknown} */ _embed, /** @type {unknown} */ racing) => {
    const few = ROWS.filter((control) => applet.offers(control)).length <= MOST_ROWS_DOCKED;
    const fold = FOLDS.find((control) => applet.offers(control));
    const races = racing || applet.offers("race");
    const docked = few && !fold && !races;
    if (docked !== main.hasAttribute("data-docked")) {
      assign(main, { "data-docked": docked });
      if (docked) status?.before(panel);
      else main.append(panel);
    }
    // A panel that holds little but a fold shows what is in it.
    if (few && fold && !races) {
      panel.querySelector(`details[data-control="${fold}"]`)?.setAttribute("open", "");
    }
  });
  applet.onRender(() => arrange(applet.scene.embed, applet.scene.view.race));
}
