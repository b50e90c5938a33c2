/** Speaks to screen readers: once a burst of messages has ended, the last on each topic. */
import { byId } from "../dom.js";

const QUIET_MS = 350;
/** @type {Map<string, string>} */
const waiting = new Map();
let timer = 0;

/**
 * @param {string} message
 * @param {string} topic
 */
export function announce(message, topic = "") {
  waiting.set(topic, message);
  clearTimeout(timer);
  timer = setTimeout(() => {
    byId("announcer").textContent = [...waiting.values()].join(". ");
    waiting.clear();
  }, QUIET_MS);
}
