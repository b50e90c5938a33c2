/** An embed whose link does not open says why. Any other scene would mislead the reader. */
import { ApiError } from "../api.js";
import { byId } from "../dom.js";

/**
 * @param {unknown} error
 * @returns {Promise<never>} The applet never starts.
 */
export function refuse(error) {
  if (!(error instanceof ApiError)) throw error;
  const reload = () => location.reload();
  byId("applet").hidden = byId("embed-bar").hidden = true;
  byId("refusal").hidden = false;
  byId("refusal-reason").textContent = error.message;
  byId("refusal-retry").hidden = !error.passing;
  byId("refusal-retry").addEventListener("click", reload);
  addEventListener("hashchange", reload);
  return new Promise(() => {});
}
