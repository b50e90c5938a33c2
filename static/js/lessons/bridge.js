/** Runs inside a lesson's frame, and tells the lesson what is on show. */
import { byId, onChange } from "../dom.js";
import { toDocument } from "../scene/scene.js";

/** @import {Applet} from "../applet.js" */

/** @param {Applet} applet */
export function mount(applet) {
  const { player, store } = applet;
  // Start over would discard the nodes that the lesson placed. Reset brings them back.
  const isPlaced = applet.scene.methods.some(({ start }) => start);
  byId("start-over").classList.toggle("withheld", isPlaced);

  addEventListener("message", ({ source, data, ports }) => {
    if (source !== parent) return;
    if (data === "end") player.seek(Infinity);
    if (data === "scene") ports[0]?.postMessage(toDocument(store.moment));
  });

  const tellEdit = onChange((/** @type {unknown} */ _data, /** @type {unknown} */ _methods) =>
    parent.postMessage("edited", "*"),
  );
  const tellEnd = onChange((/** @type {boolean} */ ended) => {
    if (ended) parent.postMessage("finished", "*");
  });
  const watch = () => {
    const { data, methods, view } = applet.scene;
    tellEdit(data, methods);
    const hasRun = player.atEnd && !player.moving && player.position > 0;
    tellEnd(view.race ? document.querySelector(".verdict strong") !== null : hasRun);
  };
  applet.onRender(watch);
  // A race's verdict arrives without a repaint.
  new MutationObserver(watch).observe(document.body, { childList: true, subtree: true });
}
