import { html } from "../dom.js";

/**
 * A table that scrolls by itself. The first cell of each row is its heading.
 * @param {string} label
 * @param {import("../dom.js").Child[]} headings
 * @param {import("../dom.js").Child[][]} rows
 */
export function cellsTable(label, headings, rows) {
  const head = html("tr", {}, ...headings.map((it) => html("th", { scope: "col" }, it)));
  const body = rows.map(([first, ...rest]) =>
    html("tr", {}, html("th", { scope: "row" }, first), ...rest.map((it) => html("td", {}, it))),
  );
  return html(
    "div",
    { class: "cells", role: "region", "aria-label": label, tabindex: 0 },
    html("table", {}, html("thead", {}, head), html("tbody", {}, ...body)),
  );
}
