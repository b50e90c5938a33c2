/** The choice of scaling and reduction, in the preview and beside the canvas. */
import { dropdown } from "../ui/widgets.js";

/** @import {Preparation} from "../scene/data.js" */
/** @import {Options} from "../scene/methods.js" */

/** @type {[keyof Preparation, string][]} */
const FIELDS = [
  ["scale", "Scaling"],
  ["reduce", "Reduction"],
];

/**
 * @param {Options} options
 * @param {(change: Preparation) => void} onChoose
 * @param {boolean} withTerms A definition cannot open from within a modal dialog.
 */
export function preparationFields(options, onChoose, withTerms = false) {
  const lists = FIELDS.map(([key, label]) =>
    dropdown({
      label,
      term: withTerms ? key : undefined,
      options: options.preparation[key].choices ?? [],
      onChoose: (value) => onChoose({ [key]: value }),
    }),
  );
  return {
    elements: lists.map(({ element }) => element),
    /** @param {Preparation} [preparation] */
    show(preparation) {
      for (const [i, [key]] of FIELDS.entries()) {
        lists[i].show(preparation?.[key] ?? options.preparation[key].default);
      }
    },
  };
}
