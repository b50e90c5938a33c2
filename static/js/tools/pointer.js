/** Mouse, touch and stylus on the canvas. One pointer uses the tool; two pinch and pan. */
import { between, distance } from "../draw/geometry.js";
import { zoomBy } from "./pan.js";

/** @import {Applet} from "../applet.js" */
/** @import {Gesture} from "./tool.js" */
/** @import {Toolbox} from "./toolbox.js" */

/** A hand that moves less than this meant to tap. */
const TAP_SLOP = 4;

/**
 * @param {Applet} applet
 * @param {Toolbox} toolbox
 */
export function listenToPointer(applet, toolbox) {
  const { stage, store } = applet;
  const { canvas } = stage;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {{gesture: Gesture, origin: number[], moved: boolean, stylus: boolean} | undefined} */
  let active;
  /** @type {(() => void) | undefined} */
  let pinch;

  /**
   * @param {Gesture} gesture
   * @param {number} before
   */
  const keepHolding = (gesture, before) =>
    requestAnimationFrame((time) => {
      if (active?.gesture !== gesture) return;
      gesture.hold?.(Math.min(0.1, Math.max(0, time - before) / 1000));
      keepHolding(gesture, time);
    });

  const cancel = () => {
    active = undefined;
    store.cancel();
  };

  const startPinch = () => {
    const [a, b] = pointers.values();
    const viewport = stage.paneAt(a)?.viewport;
    return () => {
      const [c, d] = pointers.values();
      const zoom = distance(c, d) / distance(a, b) || 1;
      if (viewport)
        store.look({ bounds: viewport.moved(between(a, b, 0.5), between(c, d, 0.5), zoom) });
    };
  };

  canvas.addEventListener("pointerdown", (event) => {
    // A palm that lands while the stylus is drawing is no second finger.
    if (event.button !== 0 || active?.stylus || pointers.size > 1) return;
    const pixel = stage.pixelOf(event);
    pointers.set(event.pointerId, pixel);
    canvas.setPointerCapture(event.pointerId);
    if (pointers.size === 2) {
      cancel();
      pinch = toolbox.current && startPinch();
      return;
    }
    applet.compose();
    const pane = stage.paneAt(pixel);
    const gesture = pane && toolbox.start(pane, pixel);
    if (!gesture) return;
    active = { gesture, origin: pixel, moved: false, stylus: event.pointerType === "pen" };
    if (gesture.hold) keepHolding(gesture, performance.now());
  });

  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const pixel = stage.pixelOf(event);
    pointers.set(event.pointerId, pixel);
    pinch?.();
    if (!active) return;
    active.moved ||= distance(pixel, active.origin) > TAP_SLOP;
    // Coalesced events exist only in secure contexts, and a classroom server may be plain HTTP.
    const earlier = event.getCoalescedEvents?.().slice(0, -1) ?? [];
    if (active.moved) active.gesture.move?.([...earlier.map((it) => stage.pixelOf(it)), pixel]);
  });

  /** @param {PointerEvent} event */
  const release = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    pinch = undefined;
    if (event.type === "pointercancel") return cancel();
    if (active && !active.moved) active.gesture.tap?.();
    active = undefined;
    store.commit();
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  addEventListener("keydown", (event) => event.key === "Escape" && active && cancel());

  // A plain wheel scrolls the page, which may be somebody's course. A trackpad's pinch sets Ctrl.
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!(event.ctrlKey || event.metaKey) || !toolbox.current) return;
      event.preventDefault();
      zoomBy(applet, 2 ** (-Math.max(-40, Math.min(40, event.deltaY)) / 100), stage.pixelOf(event));
    },
    { passive: false },
  );
}
