/** The choice of the controls that an embed shows. Their names are `Control` in app/scene.py. */
import { html } from "../dom.js";
import { checkbox, segmented } from "../ui/widgets.js";

/** @import {Embed} from "../scene/scene.js" */

const LABELS = {
  play: "Play",
  timeline: "Timeline",
  readout: "FVU",
  start: "PCI/RI switch",
  seed: "Seed",
  method: "Method",
  nodes: "Nodes",
  width: "Width",
  more: "More settings",
  tools: "Drawing tools",
  patterns: "Patterns",
  compare: "Compare",
  explain: "Explain",
  live: "Live",
  race: "Race",
  layers: "Layers",
  measures: "Measures",
  maps: "Maps",
};
const ALL = Object.keys(LABELS);

/** @type {Record<string, string[]>} */
const PRESETS = {
  Watch: ["play", "timeline", "readout"],
  "PCI or RI": ["play", "readout", "start"],
  Draw: ["play", "timeline", "readout", "start", "nodes", "tools", "patterns"],
  All: ALL,
};

/**
 * @param {Embed} choices
 * @param {() => void} onChange
 */
export function controlChooser(choices, onChange) {
  const chosen = () => ALL.filter((name) => choices.controls?.includes(name) ?? true);
  const show = () => {
    presets.show(Object.keys(PRESETS).find((name) => String(PRESETS[name]) === String(chosen())));
    for (const [i, name] of ALL.entries()) boxes[i].show(chosen().includes(name));
  };
  /** @param {string[]} controls */
  const choose = (controls) => {
    choices.controls = controls.length === ALL.length ? undefined : controls;
    show();
    onChange();
  };
  const presets = segmented({
    label: "Preset",
    options: Object.keys(PRESETS).map((value) => ({ value, label: value })),
    onChoose: (name) => choose(PRESETS[name]),
  });
  const boxes = Object.entries(LABELS).map(([name, label]) =>
    checkbox({
      label,
      onToggle: (on) => choose(ALL.filter((it) => (it === name ? on : chosen().includes(it)))),
    }),
  );
  show();
  return html(
    "fieldset",
    {},
    html("legend", {}, "Visible controls"),
    presets.element,
    html("div", { class: "choices" }, ...boxes.map(({ element }) => element)),
  );
}
