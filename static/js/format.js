/** Numbers as the page writes them. */

/** @param {number} share 0.0507 gives "5.07 %". */
export function percent(share) {
  const value = 100 * share;
  const digits = value >= 0.1 || value < 5e-5 ? 2 : value >= 0.01 ? 3 : 4;
  return `${value.toFixed(digits)}\u00a0%`;
}

/**
 * @param {number} value
 * @param {number} digits Significant digits; whole digits are never rounded away.
 */
export function number(value, digits = 4) {
  const size = Math.abs(value);
  const text =
    size !== 0 && (size < 1e-4 || size >= 1e12)
      ? value.toExponential(digits - 1)
      : String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
  return text.replace("-", "−");
}

const grouped = new Intl.NumberFormat("en");

/**
 * @param {number} amount
 * @param {string} noun In the singular.
 */
export function count(amount, noun) {
  return `${grouped.format(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}
