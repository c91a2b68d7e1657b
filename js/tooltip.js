/** @import { Cell } from "./types.js" */
import { make } from "./dom.js";

const OFFSET = 14;

/** @type {(value: number) => string} */
function written(value) {
  if (Number.isNaN(value)) return "undefined";
  const digits = Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
  return (Math.abs(value) < 1e-9 ? 0 : value).toLocaleString("en", digits).replace("-", "−");
}

/** A cell's levels and figures, beside the pointer. Screen readers announce it. */
export class Tooltip {
  element = make("div", "tooltip");

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.element.role = "status";
  }

  /**
   * @param {Cell} cell
   * @param {[string, number][]} values
   */
  describe(cell, values) {
    /** @type {(name: string, text: string, role: string) => HTMLElement} */
    const line = (name, text, role) =>
      make("div", role, make("span", "", `${name} `), make("b", "", `${text} `));
    this.element.replaceChildren(
      ...Object.entries(cell).map(([name, label]) => line(name, label, "tip-level")),
      ...values.map(([name, value]) => line(name, written(value), "tip-value")),
    );
  }

  /** @type {(clientX: number, clientY: number) => void} */
  moveTo(clientX, clientY) {
    const { root, element } = this;
    const box = root.getBoundingClientRect();
    const zoom = box.width / root.offsetWidth;
    /** @type {(at: number, size: number, room: number) => string} */
    const place = (at, size, room) =>
      `${Math.max(at + OFFSET + size > room ? at - OFFSET - size : at + OFFSET, 0)}px`;
    element.style.left = place((clientX - box.x) / zoom, element.offsetWidth, root.offsetWidth);
    element.style.top = place((clientY - box.y) / zoom, element.offsetHeight, root.offsetHeight);
  }

  hide() {
    this.element.replaceChildren();
  }
}
