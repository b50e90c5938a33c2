/** What is about to be shared: the moment on show, and the author's choices round it. */

/** @import {Applet} from "../applet.js" */
/** @import {Embed, Moment} from "../scene/scene.js" */

/** @type {{of: Embed | undefined, choices: Embed} | undefined} Closing the dialog loses nothing. */
let kept;

export class Draft {
  /** @param {Applet} applet */
  constructor(applet) {
    const { scene, step } = applet.shownMoment;
    if (!kept || kept.of !== scene.embed) kept = { of: scene.embed, choices: { ...scene.embed } };
    this.applet = applet;
    this.scene = scene;
    // A link may be shared before the frames up to its step have arrived.
    this.step =
      applet.player.finished || applet.player.step === Infinity ? step : applet.player.step;
    this.choices = kept.choices;
    /** Readers of an embed should find something left to play. */
    this.embedsStep = !applet.player.atEnd;
  }

  /** @returns {Moment} */
  get moment() {
    const { title, task } = this.choices;
    const embed = { ...this.scene.embed, title, task };
    const isEmpty = Object.values(embed).every((value) => value === undefined);
    return { scene: { ...this.scene, embed: isEmpty ? undefined : embed }, step: this.step };
  }

  /** @returns {Moment} Race and Explain bring controls of their own, so each goes only if ticked. */
  get embedded() {
    const { scene, choices } = this;
    const { controls } = choices;
    const view = { ...scene.view };
    if (controls && !controls.includes("race")) view.race = undefined;
    if (controls && !controls.includes("explain")) view.explain = view.node = undefined;
    return {
      scene: { ...scene, view, embed: { ...choices } },
      step: this.embedsStep ? this.step : 0,
    };
  }
}
