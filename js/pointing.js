/**
 * @import { Link } from "./links.js"
 * @import { Panels } from "./panels.js"
 * @import { Tooltip } from "./tooltip.js"
 * @import { Cell, Send } from "./types.js"
 * @typedef {{cells: Cell[], values?: [string, number][]}} Target
 */
import { closest } from "./dom.js";
import { keyAt, shapesOf } from "./shapes.js";

/** @type {(link: Link | undefined, key: number | undefined) => Target | null} */
const targetOf = (link, key) =>
  link && key !== undefined ? { cells: [link.cell(key)], values: link.values(key) } : null;

/**
 * Hovering, clicking and their keyboard twins. Returns a function that lets go of the current cell.
 * @param {Panels} panels
 * @param {Tooltip} tooltip
 * @param {Send} send
 */
export function watchPointing(panels, tooltip, send) {
  const { element } = panels;
  /** @type {Target | null} */
  let current = null;
  let visited = -1;

  /** @param {Target | null} target */
  function point(target) {
    if (JSON.stringify(target) === JSON.stringify(current)) return;
    current = target;
    panels.mark(target?.cells ?? [], "lit");
    if (target?.values) tooltip.describe(target.cells[0], target.values);
    else tooltip.hide();
  }

  /** @type {(event: Event) => Target | null} */
  function under(event) {
    const found = closest(event, "[data-keys], [data-key], [data-cells]");
    if (!found) return null;
    const { cells, key } = found.dataset;
    if (cells) return { cells: JSON.parse(cells) };
    return targetOf(
      panels.linkOf(found),
      found instanceof SVGPathElement && event instanceof MouseEvent ? keyAt(found, event) : Number(key),
    );
  }

  /** @type {(event: MouseEvent | KeyboardEvent, target: Target | null) => void} */
  function activate(event, target) {
    const { action, value } = closest(event, "[data-action]")?.dataset ?? {};
    const add = event.shiftKey || event.ctrlKey || event.metaKey;
    if (closest(event, "input")) return;
    if (action) send(action, Number(value));
    else if (target || (!add && closest(event, "svg"))) send("select", { cells: target?.cells ?? [], add });
  }

  /** @type {(plot: HTMLElement, step: number) => void} */
  function visit(plot, step) {
    const stops = [...plot.querySelectorAll("[data-link]")].flatMap((group) =>
      [...group.children]
        .flatMap(shapesOf)
        .map(([key]) => Number(group.getAttribute("data-link")) * 2 ** 32 + key),
    );
    const ordered = [...new Set(stops)].sort((a, b) => a - b);
    visited = (Math.max(visited, step < 0 ? 0 : -1) + step + ordered.length) % ordered.length;
    point(targetOf(panels.links[Math.floor(ordered[visited] / 2 ** 32)], ordered[visited] % 2 ** 32));
    const box = (plot.querySelector(".crosstile-lit") ?? plot).getBoundingClientRect();
    tooltip.moveTo(box.x + box.width / 2, box.y + box.height / 2);
  }

  element.onpointermove = (event) => {
    point(under(event));
    if (current) tooltip.moveTo(event.clientX, event.clientY);
  };
  element.onchange = (event) => {
    const field = event.target;
    const target = under(event);
    if (field instanceof HTMLInputElement && target)
      send("count", { cell: target.cells[0], count: field.value ? field.valueAsNumber : "" });
  };
  element.onpointerleave = () => point(null);
  element.onclick = (event) => activate(event, under(event));
  element.addEventListener("focusout", () => {
    visited = -1;
    point(null);
  });
  element.onkeydown = (event) => {
    if (closest(event, "input")) return;
    const plot = closest(event, "[role=application]");
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (step && plot) visit(plot, step);
    else if (event.key === "Enter" || event.key === " ") activate(event, current);
    else if (event.key === "Escape") send("select", { cells: [], add: false });
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return () => point(null);
}
