/** Sends the student's scene to be judged, and says what holds and what does not. */
import { ask, Latest, wasCancelled } from "../api.js";
import { assign, fill, html, setText } from "../dom.js";
import { part } from "./part.js";
import { markSolved } from "./progress.js";

/** @import {SceneFrame} from "./scene-frame.js" */
/** @typedef {{solved: boolean, foul: string | null, goals: {holds: boolean, text: string}[]}} Verdict */

/**
 * @param {string} lesson
 * @param {HTMLElement} section
 * @param {SceneFrame} scene
 */
export function mountChallenge(lesson, section, scene) {
  const card = part(section, ".challenge");
  const [goals, reply, success] = [".goals", ".reply", ".success"].map((it) => part(card, it));
  const untried = [...goals.children];
  const latest = new Latest();

  /** @param {Verdict} [verdict] Without one, the goals are shown as they were set. */
  const show = (verdict) => {
    const tried = verdict?.goals.map(({ holds, text }) =>
      html("li", { "data-holds": String(holds) }, text),
    );
    fill(goals, ...(tried?.length ? tried : untried));
    setText(reply, verdict && !verdict.solved ? (verdict.foul ?? "Not yet.") : "");
    success.hidden = !verdict?.solved;
    assign(card, { "data-result": verdict && (verdict.solved ? "right" : "wrong") });
  };

  // A miss is about the scene as it was. A success stays, so that it can be read while playing on.
  scene.onEdit = () => {
    if (card.dataset.result === "wrong") show();
  };

  part(card, "button").addEventListener("click", async () => {
    const signal = latest.next();
    setText(reply, "Checking…");
    // What is on show should be what is judged.
    if (card.hasAttribute("data-judges-end")) scene.showEnd();
    try {
      const attempt = { lesson, section: Number(section.dataset.section) };
      show(await ask("challenge", { ...attempt, scene: await scene.read() }, signal));
      if (!document.querySelector(".challenge:not([data-result=right])")) markSolved(lesson);
    } catch (error) {
      if (wasCancelled(error) || signal.aborted) return;
      show();
      setText(reply, /** @type {Error} */ (error).message);
    }
  });
}
