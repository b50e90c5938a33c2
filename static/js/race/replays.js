/** From the race to the explorer with one of its runs, and back again. */
import { byId, html, icon, onChange } from "../dom.js";
import { replaceMethods } from "../scene/edits.js";
import { selectedMethod } from "../scene/scene.js";
import { announce } from "../ui/announcer.js";
import { raceModel, termsOf } from "./contest.js";

/** @import {Applet} from "../applet.js" */
/** @import {Method} from "../scene/scene.js" */
/** @import {Entry} from "./contest.js" */

/**
 * @param {Applet} applet
 * @param {HTMLElement} home What gets the focus on the way back.
 * @returns {(entries: Entry[]) => void} Plays these runs side by side.
 */
export function mountReplays(applet, home) {
  const { store, player } = applet;
  /** @type {WeakMap<Method[], {methods: Method[], selected?: number}>} What each replay displaced. */
  const displaced = new WeakMap();
  let hasLeft = false;

  const goBack = () => {
    player.pause();
    store.look({ race: true });
    applet.render();
    home.focus({ preventScroll: true });
  };
  const back = html(
    "button",
    { type: "button", class: "button small race-back", onclick: goBack, hidden: true },
    icon("back"),
    "Back to the race",
  );
  applet.stage.canvas.after(back);

  /** @type {{before: Method[], during: Method[]} | undefined} */
  let standIn;
  // The panel in a race edits a SOM, and a replay of GSOM has lost the race's other settings.
  const enter = () => {
    hasLeft = false;
    const { methods } = applet.scene;
    const method = selectedMethod(applet.scene);
    const before = displaced.get(methods);
    if (before) return replaceMethods(applet, before.methods, before.selected ?? 0);
    if (method.model.kind === "som") return;
    const som = methods.findIndex(({ model }) => model.kind === "som");
    if (som >= 0) return store.look({ selected: som || undefined, node: undefined });
    const model = raceModel(method, applet.options);
    replaceMethods(applet, methods.with(methods.indexOf(method), { model }));
    standIn = { before: methods, during: applet.scene.methods };
  };
  // A look at the race must not cost the explorer its GSOM or PCA.
  const leave = () => {
    if (standIn?.during === applet.scene.methods) replaceMethods(applet, standIn.before);
  };
  const cross = onChange((/** @type {boolean} */ racing) => (racing ? enter() : leave()));
  const update = () => {
    cross(Boolean(applet.scene.view.race));
    back.hidden = !hasLeft;
  };
  applet.onRender(update);
  update();

  return (entries) => {
    const { methods, view } = applet.scene;
    const replayed = entries.map(({ method }) => method);
    displaced.set(replayed, { methods, selected: view.selected });
    // The replay's own seed must not become the race's.
    const race_seed = termsOf(applet.scene, applet.options).model.random_state;
    store.look({ race: undefined, race_seed });
    store.showLayer("diagnosis", false); // Its marks would hide the maps.
    replaceMethods(applet, replayed, 0);
    if (!view.live) player.play();
    hasLeft = true;
    applet.render();
    announce(`Replaying ${entries.map(({ name }) => name).join(" and ")}`, "race");
    (byId("play").checkVisibility() ? byId("play") : back).focus({ preventScroll: true });
    applet.stage.canvas.scrollIntoView({ block: "nearest" });
  };
}
