/** The one place where the page says that something went wrong, and offers the way on. */
import { ApiError, wasCancelled } from "../api.js";
import { byId, fill, html, icon } from "../dom.js";

/** @typedef {{label: string, run: () => void}} Action */

/**
 * @param {string} message
 * @param {{action?: Action, calm?: boolean}} details `calm` is for news that is no failure.
 * @returns {() => void} Takes the notice down, if it is still the one on show.
 */
export function notify(message, { action, calm } = {}) {
  const dismiss = () => notice.remove();
  const act = () => {
    dismiss();
    action?.run();
  };
  const notice = html(
    "div",
    { class: calm ? "notice" : "notice failure" },
    html("p", {}, message),
    action && html("button", { type: "button", class: "button", onclick: act }, action.label),
    html(
      "button",
      { type: "button", class: "tool", "aria-label": "Dismiss", onclick: dismiss },
      icon("close"),
    ),
  );
  fill(byId("notices"), notice);
  return dismiss;
}

/**
 * @param {unknown} error
 * @param {() => void} [retry] Offered when the same request may succeed later.
 */
export function report(error, retry) {
  if (wasCancelled(error)) return () => {};
  if (!(error instanceof ApiError)) throw error;
  return notify(error.message, {
    action: retry && error.passing ? { label: "Retry", run: retry } : undefined,
  });
}

/**
 * Runs `task`, and reports a refusal or a lost connection with a button that runs it again.
 * @param {() => Promise<unknown>} task
 */
export async function attempt(task) {
  try {
    await task();
  } catch (error) {
    report(error, () => attempt(task));
  }
}
