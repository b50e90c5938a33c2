/** What an embed hears from the page round it, and what it tells that page. */
import { onChange, reducedMotion } from "../dom.js";

/** @import {Applet} from "../applet.js" */
/** @import {Embed} from "../scene/scene.js" */

const SHARE_IN_VIEW = 0.5;

/** @param {Applet} applet */
export function mountAutoplay(applet) {
  const { player, stage } = applet;
  let waiting = false;
  let inView = false;
  /** @type {number | undefined} The step that it began to play from. */
  let began;
  let inSlides = false;
  const start = () => {
    if (!waiting || !inView) return;
    waiting = false;
    began = player.step;
    if (!player.moving) player.play();
  };
  const arm = () => {
    const { embed, view } = applet.scene;
    waiting = Boolean(embed?.autoplay) && !view.race && !reducedMotion.matches;
    start();
  };
  const follow = onChange((/** @type {Embed | undefined} */ _embed) => arm());
  applet.onRender(() => follow(applet.scene.embed));

  new IntersectionObserver(
    (entries) => {
      inView = entries[entries.length - 1].intersectionRatio >= SHARE_IN_VIEW;
      start();
    },
    { threshold: SHARE_IN_VIEW },
  ).observe(stage.canvas);

  // reveal.js posts these to the frames of a slide as it comes and goes.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || (data !== "slide:start" && data !== "slide:stop")) return;
    if (data === "slide:stop") {
      waiting = false;
      player.pause();
    } else {
      // A coming slide may be merely transparent, which counts as in view. Nobody saw that run.
      if (!inSlides && began !== undefined) player.seek(began);
      arm();
    }
    inSlides = true;
  });
}

/**
 * Asks the host for the height that the page needs. That is measured in the height that the author
 * gave, never the present one, so the host's answer cannot change the next request.
 * @param {Applet} applet
 */
export function mountFrameResize(applet) {
  const { body } = document;
  let given = 0;
  let asked = { width: 0, height: 0 };
  const ask = () => {
    given ||= innerHeight;
    if (!given || parent === window) return; // A frame in a closed tab or fold has no size yet.
    body.style.minHeight = `${given}px`;
    const height = Math.ceil(body.getBoundingClientRect().height);
    body.style.minHeight = "";
    // At one width it only grows, or the host's page would jump with each line of status.
    if (innerWidth === asked.width && height <= asked.height) return;
    if (height !== asked.height) parent.postMessage({ subject: "lti.frameResize", height }, "*");
    asked = { width: innerWidth, height };
  };
  const observer = new ResizeObserver(ask);
  // Before the first render, the controls that the author withheld still take room.
  applet.onRender(onChange(() => observer.observe(body)));
}
