/** Scatter and noise for points that no recipe describes: two brushes as wide as the drawing. */
import { byId } from "../dom.js";
import { addPoints, withoutRecipe } from "../scene/data.js";
import { draftPoints } from "../scene/edits.js";
import { gridPoint, inDisc } from "./tool.js";

/** @import {Applet} from "../applet.js" */

const SCATTER_SHARE = 0.03;
const NOISE_SHARE = 0.05;

/** @param {Applet} applet */
export function mount(applet) {
  byId("scatter-points").addEventListener("click", () => scatterPoints(applet));
  byId("add-noise").addEventListener("click", () => addNoise(applet));
}

/** @param {Applet} applet Moves each point to somewhere in a small disc round it. */
function scatterPoints(applet) {
  const [{ viewport, plane }] = applet.stage.shown;
  const [left, bottom, right, top] = plane.extent;
  const size = Math.max((right - left) * viewport.scaleX, (top - bottom) * viewport.scaleY, 100);
  draftPoints(applet, (data) => {
    const points = data.points.slice();
    for (let i = 0; i < points.length; i += 2) {
      const pixel = inDisc(viewport.toPixels([points[i], points[i + 1]]), SCATTER_SHARE * size);
      points.set(gridPoint(viewport, pixel), i);
    }
    return { ...withoutRecipe(data), points };
  });
  applet.store.commit();
}

/** @param {Applet} applet Adds points spread evenly over the frame. */
function addNoise(applet) {
  const [{ viewport, data }] = applet.stage.shown;
  const [left, bottom, right, top] = viewport.bounds;
  const noise = Array.from({ length: Math.ceil(NOISE_SHARE * data.ids.length) }, () => {
    const point = [left + Math.random() * (right - left), bottom + Math.random() * (top - bottom)];
    return gridPoint(viewport, viewport.toPixels(point));
  });
  draftPoints(applet, (before) => addPoints(before, noise));
  applet.store.commit();
}
