/** @import { Cell, LinkSpec } from "./types.js" */

/** What shapes stand for: a key is a flat position in the grid of all combinations of labels. */
export class Link {
  /**
   * @param {LinkSpec} spec
   * @param {Cell} context Labels that all the cells share, such as the stratum's.
   */
  constructor(spec, context) {
    const fixed = Object.entries(context).filter(([name]) => !spec.names.includes(name));
    this.names = [...fixed.map(([name]) => name), ...spec.names];
    this.labels = [...fixed.map(([, label]) => [label]), ...spec.labels];
    this.encoded = spec.values;
    this.size = 1;
    this.strides = this.labels.toReversed().map(({ length }) => {
      this.size *= length;
      return this.size / length;
    });
    this.strides.reverse();
  }

  /** @type {(key: number, axis: number) => number} */
  position(key, axis) {
    return Math.floor(key / this.strides[axis]) % this.labels[axis].length;
  }

  /** @type {(key: number) => Cell} */
  cell(key) {
    return Object.fromEntries(
      this.names.map((name, axis) => [name, this.labels[axis][this.position(key, axis)]]),
    );
  }

  /** @type {(key: number) => [string, number][]} */
  values(key) {
    return Object.entries(this.encoded).map(([name, text]) => {
      // Four characters hold three bytes, so only the few around this number need decoding.
      const first = Math.floor((key * 8) / 3);
      const bytes = Uint8Array.from(atob(text.slice(first * 4, first * 4 + 16)), (c) => c.charCodeAt(0));
      return [name, new DataView(bytes.buffer).getFloat64(key * 8 - first * 3, true)];
    });
  }

  /**
   * The keys that lie within `cell`, or the one that contains it.
   * @type {(cell: Cell) => number[]}
   */
  matching(cell) {
    const shared = this.names.filter((name) => Object.hasOwn(cell, name)).length;
    if (shared < Math.min(this.names.length, Object.keys(cell).length)) return [];
    let keys = [0];
    this.names.forEach((name, axis) => {
      const positions = [...this.labels[axis].keys()].filter(
        (i) => !Object.hasOwn(cell, name) || this.labels[axis][i] === cell[name],
      );
      keys = keys.flatMap((key) => positions.map((i) => key + i * this.strides[axis]));
    });
    return keys;
  }

  /**
   * A function from this link's keys to those of the most similar cells in an earlier one.
   * @type {(earlier: Link) => (key: number) => number}
   */
  tracer(earlier) {
    const offsets = this.names.map((name, axis) => {
      const before = earlier.names.indexOf(name);
      if (before < 0) return this.labels[axis].map(() => 0);
      return this.labels[axis].map(
        (label) => Math.max(earlier.labels[before].indexOf(label), 0) * earlier.strides[before],
      );
    });
    return (key) => offsets.reduce((sum, offset, axis) => sum + offset[this.position(key, axis)], 0);
  }
}
