/**
 * Keeps the work across reloads and visits. Each tab has its own copy, written at once; the
 * browser has the latest of any tab, and the drawing that a link or another tab last pushed aside.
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

/** The mark of the latest that this tab opened or wrote. Any other is somebody else's work. */
let knownStamp = 0;

/** @returns {Promise<any>} This tab's scene document, or else the latest. */
export async function readAutosave() {
  const inTab = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  knownStamp = inTab?.stamp ?? (await answerOf((await shelf("readonly")).get("stamp"))) ?? 0;
  return inTab?.document ?? readShelf("latest");
}

/** This tab now shows a link's scene, which is no successor of the latest. */
export function forgetAutosave() {
  knownStamp = 0;
}

/**
 * @param {Moment} moment
 * @param {boolean} edited Only an edit takes the latest's place from another's work.
 * @returns {Promise<boolean>} Whether a drawing was put aside for it. A pattern is no loss.
 */
export async function writeAutosave(moment, edited) {
  const document = toDocument(moment);
  const [before, stamp] = [knownStamp, edited ? Math.random() : knownStamp];
  knownStamp = stamp;
  if (moment.scene.data.points.length > MOST_VALUES_IN_TAB) sessionStorage.removeItem(KEY);
  else sessionStorage.setItem(KEY, JSON.stringify({ document, stamp }));

  const scenes = await shelf("readwrite");
  const foreign = (await answerOf(scenes.get("stamp"))) !== before;
  if (foreign && !edited) return false;
  const other = foreign && (await answerOf(scenes.get("latest")));
  const worthKeeping = Boolean(other) && !other.data.pattern && other.data.points.length !== 0;
  if (worthKeeping) scenes.put(other, "earlier");
  scenes.put(stamp, "stamp");
  await answerOf(scenes.put(document, "latest"));
  return worthKeeping;
}
