/** Which lessons this browser has solved. Storage throws in a sandboxed frame, or if blocked. */

/** @param {string} lesson */
const key = (lesson) => `somlab-solved:${lesson}`;

/** @param {string} lesson */
export function isSolved(lesson) {
  try {
    return localStorage.getItem(key(lesson)) !== null;
  } catch {
    return false;
  }
}

/** @param {string} lesson */
export function markSolved(lesson) {
  try {
    localStorage.setItem(key(lesson), "");
  } catch {
    // Only the tick in the list is lost.
  }
}
