/** Predict, then run, then read why. The scene stays still until the prediction is made. */
import { assign, setText } from "../dom.js";
import { part } from "./part.js";

/** @import {SceneFrame} from "./scene-frame.js" */

/**
 * @param {HTMLElement} section
 * @param {SceneFrame | undefined} scene
 */
export function mountQuestion(section, scene) {
  const card = part(section, ".question");
  const [button, reply, right] = ["button", ".reply", "[data-right]"].map((it) => part(card, it));

  const reveal = () => {
    if (card.dataset.result) return;
    const wasRight = right.matches(":checked");
    card.dataset.result = wasRight ? "right" : "wrong";
    const answer = right.parentElement?.textContent;
    setText(reply, wasRight ? "You were right." : `Not this time. The answer: ${answer}`);
    part(section, ".sequel").hidden = false;
    if (document.activeElement === button) assign(reply, { tabindex: -1 }).focus();
    button.hidden = true;
  };

  button.addEventListener("click", () => {
    const choices = part(card, "fieldset");
    if (!card.querySelector(":checked")) return setText(reply, "Choose an answer first.");
    if (!scene || choices.matches(":disabled")) {
      assign(choices, { disabled: true });
      return reveal();
    }
    assign(choices, { disabled: true });
    setText(reply, "Now run the scene to its end, and see.");
    setText(button, "Show the answer");
    button.classList.remove("primary");
    scene.onFinish = reveal;
    scene.open();
  });
}
