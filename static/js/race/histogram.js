/** How many random starts ended at each FVU, with a flag for each rival. Bars and flags are buttons. */
import { assign, fill, html, svg } from "../dom.js";
import { ticks } from "../draw/viewport.js";
import { count, percent } from "../format.js";
import { cssColor } from "../scene/methods.js";
import { binned, binsFor, spreadOut } from "./layout.js";

/** @import {Contest, Entry} from "./contest.js" */
/** @import {Actions} from "./race.js" */

/** In rems. A bar is wide enough to be a touch target. */
const [BAR, FLAG, FLAG_BOTTOM, BARS_TOP, AXIS, TICK] = [1.52, 3.4, 1.5, 2.2, 1.15, 5];
const LETTER = 0.45;
const TICK_FORMAT = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });
const [FEWEST_BINS, MOST_BINS] = [4, 36];

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Record<string, string>} styles
 */
export function styled(element, styles) {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value);
  return element;
}

/**
 * What a button does that stands for one run: pointing shows it, and pressing replays it.
 * @param {() => Entry | undefined} entry
 * @param {Actions} actions
 */
export function runButton(entry, { point, replay }) {
  const [show, hide] = [() => point(entry()), () => point(undefined)];
  return {
    type: "button",
    onpointerenter: show,
    onfocus: show,
    onpointerleave: hide,
    onblur: hide,
    onclick: () => replay(entry()),
  };
}

/** @param {Actions} actions */
export function histogram(actions) {
  const lines = svg("svg", { "aria-hidden": true });
  const bars = html("div", { class: "bars", role: "toolbar", onkeydown: moveFocus });
  const flags = html("div", { class: "flags", role: "group", "aria-label": "Replay a rival" });
  const element = html("div", { class: "histogram" }, lines, flags, bars);
  /** @type {Entry[][]} */
  let runs = [];
  /** @type {Entry[]} */
  let rivals = [];

  /** @param {number} i A bar stands for its middle run. */
  const makeBar = (i) =>
    html(
      "button",
      runButton(() => runs[i][(runs[i].length - 1) >> 1], actions),
      html("span", {}, html("b")),
    );
  /** @param {number} i */
  const makeFlag = (i) =>
    html(
      "button",
      runButton(() => rivals[i], actions),
    );

  /**
   * @param {Contest | undefined} contest
   * @param {number} revealed How many restarts to show so far.
   */
  function show(contest, revealed) {
    const pci = contest?.rivals[0];
    const { clientWidth: width, clientHeight: height } = element;
    if (!contest || !pci || !width) {
      for (const part of [bars, lines, flags]) fill(part);
      return;
    }
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    rivals = contest.rivals.toSorted((one, other) => one.fvu - other.fvu);
    const fvus = [...rivals, ...contest.restarts].map(({ fvu }) => fvu);
    const nBins = Math.max(FEWEST_BINS, Math.min(MOST_BINS, Math.floor(width / (BAR * rem))));
    const bins = binsFor(fvus, pci.fvu, nBins);
    const high = bins.low + nBins * bins.width;
    /** @param {number} fvu */
    const x = (fvu) => ((fvu - bins.low) / (high - bins.low)) * width;

    runs = binned(contest.restarts.slice(0, revealed), bins);
    const tallest = Math.max(1, ...binned(contest.restarts, bins).map((bin) => bin.length));
    assign(bars, { "aria-label": `Random starts by ${contest.measure}. Choose a bar to replay.` });
    const first = runs.findIndex((bin) => bin.length > 0);
    for (const [i, bar] of resized(bars, nBins, makeBar).entries()) {
      const [n, wins] = [runs[i].length, i < bins.pciBin];
      const ends = [runs[i][0], runs[i][n - 1]].map((run) => percent(run?.fvu ?? 0));
      const label = `${count(n, "run")} at ${[...new Set(ends)].join(" to ")}${wins ? ", below PCI" : ""}`;
      assign(bar, {
        "aria-label": label,
        title: `${label}. Click to replay.`,
        class: wins && "wins",
        disabled: n === 0,
      });
      styled(bar, { "--share": String(n / tallest) }).tabIndex = i === first ? 0 : -1;
      fill(bar.getElementsByTagName("b")[0], String(n));
    }

    const widest = Math.max(FLAG, ...rivals.map(({ name }) => LETTER * name.length + 1.2));
    const gap = Math.min(widest * rem, width / rivals.length);
    const marks = rivals.map(({ fvu }) => x(fvu));
    const places = spreadOut(marks, gap, gap / 2, width - gap / 2);
    for (const [i, flag] of resized(flags, rivals.length, makeFlag).entries()) {
      const { name, fvu, color } = rivals[i];
      const label = `${name}, ${percent(fvu)}`;
      assign(fill(flag, name), { "aria-label": label, title: `${label}. Click to replay.` });
      styled(flag, { left: `${places[i]}px`, width: `${gap - 3}px`, "--color": cssColor(color) });
    }

    const floor = height - AXIS * rem;
    const poles = rivals.map((rival, i) => {
      const [top, knee] = [FLAG_BOTTOM * rem, BARS_TOP * rem];
      const bend = `C${places[i]} ${knee} ${marks[i]} ${top} ${marks[i]} ${knee + 3}`;
      const d = `M${places[i]} ${top}${bend}V${floor + 3}`;
      const pole = svg("path", { d, class: rival === pci ? "pole pci" : "pole" });
      return styled(pole, { color: cssColor(rival.color) });
    });
    const titleEnd = (LETTER * contest.measure.length + 1.5) * rem;
    const labels = ticks(100 * bins.low, 100 * high, width / (TICK * rem))
      .filter(
        (value) => value >= 0 && x(value / 100) > titleEnd && x(value / 100) < width - 1.2 * rem,
      )
      .map((value) =>
        svg("text", { x: x(value / 100), y: height - 2 }, `${TICK_FORMAT.format(value)} %`),
      );
    fill(
      lines,
      svg("path", { class: "floor", d: `M0 ${floor + 0.5}H${width}` }),
      ...poles,
      svg("text", { class: "title", y: height - 2 }, contest.measure),
      ...labels,
    );
  }
  return { element, show };
}

/**
 * Gives `parent` so many children, keeping those that it has, so that focus stays where it is.
 * @param {HTMLElement} parent
 * @param {number} length
 * @param {(index: number) => HTMLElement} make
 */
function resized(parent, length, make) {
  while (parent.children.length > length) parent.lastElementChild?.remove();
  while (parent.children.length < length) parent.append(make(parent.children.length));
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}

/** @param {KeyboardEvent & {currentTarget: HTMLElement, target: HTMLButtonElement}} event */
function moveFocus(event) {
  const bars = [...event.currentTarget.querySelectorAll("button")].filter((bar) => !bar.disabled);
  const at = bars.indexOf(event.target);
  /** @type {Record<string, number>} */
  const moves = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 };
  if (!(event.key in moves) || event.altKey || event.metaKey) return;
  event.preventDefault();
  bars[moves[event.key]]?.focus();
}
