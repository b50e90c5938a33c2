/**
 * Keeps the work across reloads and visits. Each tab has its own copy, written at once; the
 * browser has the latest of any tab, and the drawing that an opened link last pushed aside.
 */
import { toDocument } from "./scene.js";

/** @import {Moment} from "./scene.js" */

/** Several sites may share one origin, each under its own path. */
const KEY = `somlab:${new URL("../../../", import.meta.url).pathname}`;
/** Session storage holds about 5 MB, and blocks the page while it writes. */
const MOST_VALUES_IN_TAB = 50_000;

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answerOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
async function shelf(mode) {
  if (!opened) {
    const request = indexedDB.open(KEY);
    request.onupgradeneeded = () => request.result.createObjectStore("scenes");
    opened = answerOf(request);
  }
  return (await opened).transaction("scenes", mode).objectStore("scenes");
}

/**
 * @param {"latest" | "earlier"} name
 * @returns {Promise<any>} A scene document, if there is one.
 */
export async function readShelf(name) {
  return answerOf((await shelf("readonly")).get(name));
}

export async function readAutosave() {
  return JSON.parse(sessionStorage.getItem(KEY) ?? "null") ?? readShelf("latest");
}

/**
 * @param {Moment} moment
 * @param {Promise<unknown>} after What must happen before the latest is overwritten.
 */
export async function writeAutosave(moment, after) {
  const document = toDocument(moment);
  if (moment.scene.data.points.length > MOST_VALUES_IN_TAB) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, JSON.stringify(document));
  await after;
  await answerOf((await shelf("readwrite")).put(document, "latest"));
}

/**
 * Puts the latest drawing where the next autosave will not overwrite it.
 * @returns {Promise<boolean>} Whether there was one: a pattern is no loss.
 */
export async function setAside() {
  const scenes = await shelf("readwrite");
  const latest = await answerOf(scenes.get("latest"));
  if (!latest || latest.data?.pattern || latest.data?.points?.length === 0) return false;
  await answerOf(scenes.put(latest, "earlier"));
  return true;
}
