/** Keeps one run for each method of the scene, and fetches frames only as they are wanted. */
import { connectionLost, stream, wasCancelled, withPoints } from "../api.js";
import { runFields } from "../scene/methods.js";
import { frameReader } from "./frames.js";
import { Run } from "./run.js";

/** @import {Frame} from "./frames.js" */
/** @import {Method, Scene, Start} from "../scene/scene.js" */

/** A whole class may be drawing at once, so a gesture asks at most this often. */
const DRAFT_PAUSE_MS = 100;
const FRAMES_PER_FILL = 60;
/** Undo finds these runs whole; older ones are computed again. */
const RUNS_KEPT = 12;
const MOST_VALUES_KEPT = 500_000;

/** @param {Run} run */
function isLight({ frames, last, data }) {
  return frames.length * (last?.nodes.length ?? 0) * data.columns.length <= MOST_VALUES_KEPT;
}

export class Session {
  /** @type {Run[]} */
  runs = [];
  /** @type {(Frame | undefined)[]} What each pane shows while its run has nothing yet. */
  standIns = [];
  /** @type {Run[]} */
  #recent = [];
  /** @type {Map<Run, AbortController>} */
  #fetching = new Map();
  /** @type {WeakSet<Run>} */
  #wanted = new WeakSet();
  /** @type {WeakMap<object, Frame[]>} The frames before an edit, by its resume record. */
  #pasts = new WeakMap();
  /** @type {Scene | undefined} */
  #scene;
  #drafting = false;
  #resting = false;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * @param {Scene} scene
   * @param {boolean} drafting
   */
  follow(scene, drafting) {
    const before = this.#scene;
    this.#scene = scene;
    this.#drafting = drafting;
    // A large map's frames come projected, so they last only as long as the projection.
    if (String(before?.view.projection) !== String(scene.view.projection)) {
      this.#recent = this.#recent.filter((run) => !run.frames.some((frame) => frame.projected));
    }
    if (before?.data.columns !== scene.data.columns) this.standIns = [];
    this.runs = scene.methods.map((method) => this.#runOf(scene, method));
    const others = this.#recent.filter(
      (run) => run.ready && !this.runs.includes(run) && isLight(run),
    );
    this.#recent = drafting
      ? [...others, ...this.runs]
      : [...others, ...this.runs].slice(-RUNS_KEPT);
    if (!drafting) {
      for (const [run, controller] of this.#fetching) {
        if (!this.runs.includes(run)) this.#cancel(run, controller);
      }
    }
    this.#fetchWanted();
  }

  /** Asks for every run to its end. */
  load() {
    for (const run of this.runs) this.#wanted.add(run);
    this.#fetchWanted();
  }

  /** Goes on from the last frame that arrived. */
  retry() {
    for (const run of this.runs) run.error = undefined;
    this.#fetchWanted();
    this.#onChange();
  }

  /** @param {number} step Fetches this step where thinning left it out. */
  fill(step) {
    for (const run of this.runs) {
      const before = run.frames[run.indexAt(step)];
      if (!run.finished || run.error || this.#fetching.has(run)) continue;
      if (before.step >= step || before === run.last) continue;
      if (before.projected || before.origin !== run.method) continue;
      this.#fetch(run, before, Math.ceil(step - before.step) + FRAMES_PER_FILL);
    }
  }

  /**
   * A start that goes on from `frame`, and keeps the frames before it on the timeline.
   * @param {Run} run
   * @param {Frame} frame
   * @returns {Start}
   */
  branch(run, frame) {
    const start = { nodes: frame.nodes, resume: { ...frame.resume } };
    this.#pasts.set(start.resume, run.frames.slice(0, run.frames.indexOf(frame)));
    return start;
  }

  /**
   * @param {Scene} scene
   * @param {Method} method
   */
  #runOf({ data }, method) {
    const known = this.#recent.find((run) => run.data === data && run.method === method);
    const resume = method.start?.resume;
    return known ?? new Run(data, method, resume && this.#pasts.get(resume));
  }

  #fetchWanted() {
    const live = this.#scene?.view.live;
    if (this.#drafting && (this.#resting || this.#fetching.size > 0)) return;
    for (const [slot, run] of this.runs.entries()) {
      if (run.finished || run.error || this.#fetching.has(run) || !run.canLearn) continue;
      // While points are being drawn, only live mode needs answers.
      if (this.#drafting && !live && run.data !== this.standIns[slot]?.data) continue;
      if (live || this.#wanted.has(run)) this.#fetch(run, run.last);
      else if (!run.ready) this.#fetch(run, undefined, 1);
    }
  }

  /**
   * @param {Run} run
   * @param {Frame | undefined} from
   * @param {number} [maxFrames]
   */
  async #fetch(run, from, maxFrames) {
    const slot = this.runs.indexOf(run);
    const controller = new AbortController();
    this.#fetching.set(run, controller);
    const resumed = from && from.step > run.firstStep && !from.projected ? from : undefined;
    const body = withPoints(run.data, {
      ...runFields(resumed ? { ...run.method, start: resumed } : run.method),
      max_frames: maxFrames,
      projection: this.#scene?.view.projection,
    });
    const read = run.ready
      ? frameReader(run, resumed ?? run.frames[run.indexAt(run.firstStep)])
      : frameReader(run, undefined, run.frames.at(-1)?.front);
    let whole = false;
    try {
      await stream("run", body, controller.signal, (line) => {
        whole = line.stop !== undefined;
        run.add(read(line));
        this.#onChange();
      });
      if (!whole) throw connectionLost();
      // An answer that the gesture has outrun is still the newest there is.
      if (!this.runs.includes(run)) this.standIns[slot] = run.last;
    } catch (error) {
      if (wasCancelled(error)) return;
      run.error = /** @type {Error} */ (error);
    }
    this.#fetching.delete(run);
    this.#rest();
    this.#fetchWanted();
    this.#onChange();
  }

  /**
   * @param {Run} run
   * @param {AbortController} controller
   */
  #cancel(run, controller) {
    controller.abort();
    this.#fetching.delete(run);
  }

  #rest() {
    if (!this.#drafting || this.#resting) return;
    this.#resting = true;
    setTimeout(() => {
      this.#resting = false;
      this.#fetchWanted();
    }, DRAFT_PAUSE_MS);
  }
}
