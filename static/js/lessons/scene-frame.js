/** A lesson's scene: an embedded applet. They talk by messages, which also cross a sandbox. */
import { fill, html } from "../dom.js";
import { part } from "./part.js";

const PATIENCE_MS = 10_000;

export class SceneFrame {
  /** Called when the student has seen the run end. */
  onFinish = () => {};
  /** Called when the data or the settings have changed. */
  onEdit = () => {};
  #figure;
  /** @type {HTMLIFrameElement | undefined} */
  #frame;

  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.#figure = figure;
    addEventListener("message", ({ source, data }) => {
      if (!source || source !== this.#frame?.contentWindow) return;
      if (data === "finished") this.onFinish();
      if (data === "edited") this.onEdit();
      if (data?.subject === "lti.frameResize") this.#frame.style.minHeight = `${data.height}px`;
    });
  }

  /** Shows the scene as the lesson gives it. */
  open() {
    const { label, embed } = this.#figure.dataset;
    this.#frame = html("iframe", { title: label, loading: "lazy", src: embed });
    fill(part(this.#figure, ".frame"), this.#frame);
  }

  showEnd() {
    this.#frame?.contentWindow?.postMessage("end", "*");
  }

  /** @returns {Promise<object>} The document of the scene as the student has left it. */
  read() {
    return new Promise((resolve, reject) => {
      const fail = () =>
        reject(new Error("The scene has not loaded. Scroll to it, and try again."));
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      this.#frame?.contentWindow?.postMessage("scene", "*", [port2]);
      setTimeout(fail, PATIENCE_MS);
    });
  }
}
