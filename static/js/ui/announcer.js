/** Speaks to screen readers: the last of a burst of messages, and only that one. */
import { byId } from "../dom.js";

const QUIET_MS = 350;
let timer = 0;

/** @param {string} message */
export function announce(message) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    byId("announcer").textContent = message;
  }, QUIET_MS);
}
