/** Which scene the page opens with, and how it outlives a reload. A link wins over the autosave. */
import { ApiError } from "../api.js";
import { isEmbed, readJson } from "../dom.js";
import { attempt, notify, report } from "../ui/notice.js";
import { forgetAutosave, readAutosave, readShelf, writeAutosave } from "./autosave.js";
import { hasLink, makeLink, openDocument, openLink } from "./link.js";
import { fromDocument } from "./scene.js";

/** @import {Applet} from "../applet.js" */
/** @import {Moment} from "./scene.js" */

/**
 * @typedef {object} Opening
 * @property {Moment} moment
 * @property {boolean} own Whether it is the autosave, which this page may overwrite freely.
 * @property {unknown} [failure] Why the link or the autosave did not open.
 */

/** A change of view can wait. Safari also refuses over 100 changes of address in 10 seconds. */
const PAUSE_MS = 400;

/** Storage throws in a sandboxed frame, and wherever the user has blocked it. */
const noStorage = () => undefined;

/** @returns {Promise<Opening>} */
export async function firstMoment() {
  let failure;
  try {
    if (hasLink()) return { moment: await openLink(), own: false };
  } catch (error) {
    if (isEmbed) return (await import("../embed/refusal.js")).refuse(error);
    failure = error;
  }
  try {
    const saved = isEmbed ? undefined : await readAutosave().catch(noStorage);
    const moment = saved ? await openDocument(saved) : fromDocument(readJson("first-scene"));
    const race = document.body.dataset.page === "race" || undefined;
    return {
      moment: { ...moment, scene: { ...moment.scene, view: { ...moment.scene.view, race } } },
      own: true,
      failure,
    };
  } catch (error) {
    return { moment: fromDocument(readJson("first-scene")), own: false, failure: failure ?? error };
  }
}

/**
 * @param {Applet} applet
 * @param {Opening} opening
 */
export function keepScene(applet, { own, failure }) {
  const { store, player } = applet;
  if (failure) report(failure, () => location.reload());
  let saved = store.moment;
  let timer = 0;
  if (!own) forgetAutosave();

  const save = async (edited = false) => {
    clearTimeout(timer);
    timer = 0;
    saved = store.moment;
    const moment = saved;
    if (isEmbed) {
      const link = await makeLink(moment, "embed");
      if (link && moment === saved)
        history.replaceState(history.state, "", link.slice(link.indexOf("#")));
    } else if (own) {
      if (await writeAutosave(moment, edited).catch(noStorage)) offerEarlier(applet);
    }
  };

  const follow = () => {
    const { scene, step } = store.moment;
    if (store.drafting || (scene === saved.scene && (step === saved.step || player.moving))) return;
    const edited = scene.data !== saved.scene.data || scene.methods !== saved.scene.methods;
    if (!edited || isEmbed) {
      // Saving a large table takes a moment, which a mere change of step is not worth.
      if (scene !== saved.scene || scene.data.points.length < 100_000)
        timer ||= setTimeout(save, PAUSE_MS);
      return;
    }
    if (hasLink()) history.replaceState(null, "", location.pathname);
    own = true;
    save(true);
  };
  store.subscribe(follow);
  applet.onRender(follow);
  addEventListener("pagehide", () => timer && save());

  // A link pasted into an open tab changes only the fragment, and loads nothing.
  addEventListener("hashchange", () => {
    if (!hasLink()) return;
    attempt(async () => {
      const moment = await openLink();
      own = false;
      forgetAutosave();
      saved = moment;
      applet.open(moment);
    });
  });
}

/** @param {Applet} applet */
function offerEarlier(applet) {
  const run = () => attempt(() => openEarlier(applet));
  notify("Your earlier drawing has been put aside.", {
    calm: true,
    action: { label: "Bring it back", run },
  });
}

/** @param {Applet} applet Opens the drawing that was put aside. */
export async function openEarlier(applet) {
  const earlier = await readShelf("earlier");
  if (!earlier) throw new ApiError("No earlier drawing is kept in this browser.", false);
  applet.open(await openDocument(earlier));
}
