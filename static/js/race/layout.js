/** Where a histogram's bars and labels go. */

/** @import {Entry} from "./contest.js" */

/** @typedef {{low: number, width: number, count: number, pciBin: number}} Bins */

/** Runs that differ by less than this share of their FVU, or this much, are not spread out. */
const LEAST_SPAN = 0.02;
const LEAST_FVU_SPAN = 1e-5;

/**
 * Equal bins over the values, with an edge at PCI's, so that no bar holds both wins and losses.
 * @param {number[]} values
 * @param {number} pci
 * @param {number} count
 * @returns {Bins}
 */
export function binsFor(values, pci, count) {
  const [least, most] = [Math.min(pci, ...values), Math.max(pci, ...values)];
  const width = Math.max(most - least, LEAST_SPAN * most, LEAST_FVU_SPAN) / (count - 2);
  const spare = Math.max(0, count - 2 - (most - least) / width);
  const pciBin = Math.ceil((pci - least) / width + (spare + 1) / 2);
  return { low: pci - pciBin * width, width, count, pciBin };
}

/**
 * Each bin's runs, from the lowest FVU up. A tie with PCI is on the side of the losses.
 * @param {Entry[]} restarts
 * @param {Bins} bins
 */
export function binned(restarts, { low, width, count, pciBin }) {
  /** @type {Entry[][]} */
  const bars = Array.from({ length: count }, () => []);
  for (const run of restarts.toSorted((one, other) => one.fvu - other.fvu)) {
    const [first, last] = run.beats_pci ? [0, pciBin - 1] : [pciBin, count - 1];
    bars[Math.min(last, Math.max(first, Math.floor((run.fvu - low) / width)))].push(run);
  }
  return bars;
}

/**
 * Places for labels, as near to those wanted as they can be while `gap` apart and within bounds.
 * @param {number[]} wanted Rising.
 * @param {number} gap
 * @param {number} least
 * @param {number} most
 */
export function spreadOut(wanted, gap, least, most) {
  /** @type {number[][]} Labels that touch move together, centred on their places. */
  const groups = [];
  /** @param {number[]} group */
  const startOf = (group) => {
    const span = (group.length - 1) * gap;
    const middle = group.reduce((sum, place) => sum + place) / group.length;
    return Math.max(least, Math.min(most - span, middle - span / 2));
  };
  for (const place of wanted) {
    let group = [place];
    for (let last = groups.at(-1); last; last = groups.at(-1)) {
      if (startOf(last) + last.length * gap <= startOf(group)) break;
      group = [...(groups.pop() ?? []), ...group];
    }
    groups.push(group);
  }
  return groups.flatMap((group) => group.map((_, i) => startOf(group) + i * gap));
}
