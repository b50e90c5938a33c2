/** The dialog that shows how a table was read, and lets the user change that before it loads. */
import { ApiError, Latest, wasCancelled } from "../api.js";
import { assign, fill, html } from "../dom.js";
import { selectedMethod } from "../scene/scene.js";
import { openDialog } from "../ui/dialog.js";
import { dropdown } from "../ui/widgets.js";
import { preparationFields } from "./preparation.js";
import { labelFilter, previewGrid, strayWords } from "./preview-grid.js";
import { readTable, tableData } from "./reading.js";
import { formOf, showTable, TABLE_PREPARATION, usualForm } from "./showing.js";
import { describeLeftOut, describeSize } from "./wording.js";

/** @import {Applet} from "../applet.js" */
/** @import {Preparation} from "../scene/data.js" */
/** @import {Choices, Origin, Table} from "./reading.js" */
/** @import {Form} from "./showing.js" */

const FORMS = [
  { value: "sheet", label: "2-D map" },
  { value: "curve", label: "Curve" },
];

/** @type {{key: "header" | "decimal", label: string, choices: Record<string, string>}[]} */
const READING_OPTIONS = [
  { key: "header", label: "First row", choices: { true: "Names", false: "Values" } },
  { key: "decimal", label: "Decimal mark", choices: { ".": "Point: 1.5", ",": "Comma: 1,5" } },
];

/**
 * @param {Applet} applet
 * @param {Origin} origin
 * @param {boolean} isOnShow Whether the table is the scene's own, whose settings then stay.
 */
export function openPreview(applet, origin, isOnShow = false) {
  const { source } = origin;
  const latest = new Latest();
  /** @type {Table | undefined} The last answer, if its points can be loaded. */
  let usable;
  /** @type {Preparation} */
  let preparation = isOnShow ? { ...applet.scene.data.preparation } : TABLE_PREPARATION;
  /** @type {Form | undefined} Until the user chooses, it follows the number of features. */
  let form = isOnShow ? formOf(selectedMethod(applet.scene)) : undefined;

  /** @param {Choices} change Another reading may have other columns, so roles start afresh. */
  const reread = (change) => {
    const { sheet, header, decimal } = origin.choices;
    origin = { source, choices: { sheet, header, decimal, ...change } };
    read();
  };
  /** @param {Choices} change */
  const choose = (change) => {
    origin = { ...origin, choices: { ...origin.choices, ...change } };
    read();
  };

  const readingOptions = READING_OPTIONS.map(({ key, label, choices }) => {
    const options = Object.entries({ "": "Automatic", ...choices }).map(([value, label]) => ({
      value,
      label,
    }));
    const list = dropdown({ label, options, onChoose: (it) => reread({ [key]: it || undefined }) });
    list.show(origin.choices[key] ?? "");
    return list.element;
  });
  const prepare = preparationFields(applet.options, (change) => {
    preparation = { ...preparation, ...change };
  });
  prepare.show(preparation);
  const forms = dropdown({
    label: "Map",
    options: FORMS,
    onChoose(value) {
      form = /** @type {Form} */ (value);
    },
  });

  const sheets = html("div", { class: "settings" });
  const grid = html("div", { class: "cells", role: "region", "aria-label": "First rows" });
  const filter = html("div");
  const notes = html("div", { class: "hint" });
  const settings = html("div", { class: "settings" }, ...prepare.elements, forms.element);
  const fold = html(
    "details",
    { hidden: !source.bytes },
    html("summary", {}, "How the file is read"),
    html("div", { class: "settings" }, ...readingOptions),
  );
  const problem = html("p", { class: "problem", role: "alert" });
  const summary = html("p", { class: "summary", role: "status" });
  const retry = html("button", { type: "button", class: "button", onclick: () => read() }, "Retry");
  const load = html("button", { type: "button", class: "button primary" }, "Load");
  load.addEventListener("click", async () => {
    if (!usable) return;
    dialog.close();
    showTable(applet, await tableData(usable, origin, preparation), form);
  });
  const dialog = openDialog(
    source.name,
    "preview-dialog",
    html("div", { class: "body" }, sheets, problem, grid, notes, filter, settings, fold),
    html("footer", {}, summary, retry, load),
  );
  dialog.addEventListener("close", () => latest.next());
  grid.hidden = settings.hidden = true;
  load.focus();

  /** @param {Table} table */
  function showColumns(table) {
    const roles = new Map(table.columns.map(({ name, role }) => [name, String(role)]));
    /**
     * @param {string} name
     * @param {string} role
     */
    const onRole = (name, role) => choose(withRole(origin, roles, name, role));
    fill(grid, previewGrid(table, onRole));
    const { keep } = origin.choices;
    fill(filter, table.label && labelFilter(table, keep, (keep) => choose({ keep })));
    const sentences = [...strayWords(table), ...table.notes, table.credit ?? ""].filter(Boolean);
    fill(notes, ...sentences.map((sentence) => html("p", {}, sentence)));
    forms.show(form ?? usualForm(table.features.length));
  }

  /** @param {Partial<Table>} answer A refusal holds as much of the table as could be read. */
  function show(answer) {
    const focused = document.activeElement?.getAttribute("data-key");
    fill(sheets, (answer.sheets?.length ?? 0) > 1 && sheetList(answer, reread));
    grid.hidden = settings.hidden = !answer.columns;
    if (answer.columns) {
      origin = { usual: answer.features, ...origin };
      showColumns(/** @type {Table} */ (answer));
    } else for (const part of [filter, notes]) fill(part);
    const again = focused && dialog.querySelector(`[data-key="${focused}"]`);
    if (again instanceof HTMLElement) again.focus();
  }

  async function read() {
    usable = undefined;
    assign(load, { "aria-disabled": true });
    fill(summary, "Reading…");
    retry.hidden = true;
    try {
      const table = await readTable(origin, latest.next());
      if (table.rows < 2) {
        throw new ApiError("Only one row can be used, and a map needs at least two.", false, table);
      }
      usable = table;
      show(usable);
      fill(problem);
      fill(
        summary,
        html("strong", {}, describeSize(usable.rows, usable.features.length)),
        " ",
        html("span", { class: "left-out" }, describeLeftOut(usable)),
      );
      assign(load, { "aria-disabled": false });
    } catch (error) {
      if (wasCancelled(error)) return;
      if (!(error instanceof ApiError)) throw error;
      if (!error.passing) show(error.refusal);
      fill(problem, error.message).scrollIntoView({ block: "nearest" });
      fill(summary, "Nothing has changed on the canvas.");
      retry.hidden = !error.passing;
      fold.open ||= error.message.includes("decimal");
    }
  }
  read();
}

/**
 * @param {Partial<Table>} table
 * @param {(change: Choices) => void} reread
 */
function sheetList({ sheets = [], sheet }, reread) {
  const options = sheets.map((name) => ({ value: name, label: name }));
  const list = dropdown({ label: "Sheet", options, onChoose: (name) => reread({ sheet: name }) });
  list.show(sheet ?? "");
  assign(list.select, { "data-key": "sheet" });
  return list.element;
}

/**
 * The choices once a column has another role. There is only ever one label.
 * @param {Origin} origin
 * @param {Map<string, string>} roles Updated, since a second change may come before the answer.
 * @param {string} name
 * @param {string} role
 * @returns {Choices}
 */
function withRole({ choices, usual = [] }, roles, name, role) {
  /** @param {string} wanted */
  const having = (wanted) => [...roles.keys()].filter((column) => roles.get(column) === wanted);
  const [before = ""] = having("label");
  if (role === "label" && before) roles.set(before, "ignored");
  roles.set(name, role);
  const [features, [label = ""]] = [having("feature"), having("label")];
  const ignore = usual.filter((column) => roles.get(column) !== "feature");
  // Naming each feature of a wide table would make an address too long for a proxy.
  const byIgnoring =
    features.length + ignore.length === usual.length && ignore.length < features.length;
  return {
    label,
    features: byIgnoring ? undefined : features,
    ignore: byIgnoring ? ignore : undefined,
    keep: label === before ? choices.keep : undefined,
  };
}
