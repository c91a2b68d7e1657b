// Many shapes share one <path>: its data has a piece per shape, and data-keys lists their keys in order.

/** @type {WeakMap<Element, [number, string][]>} */
const parsed = new WeakMap();

/**
 * The key and outline of each shape in a path, at rest.
 * @param {Element} path
 */
export function shapesOf(path) {
  let shapes = parsed.get(path);
  if (!shapes) {
    const keys = (path.getAttribute("data-keys") ?? "").split(" ");
    shapes = (path.getAttribute("d") ?? "").split(/(?=M)/).map((outline, i) => [Number(keys[i]), outline]);
    parsed.set(path, shapes);
  }
  return shapes;
}

/** @param {Element} path A path that is being redrawn. */
export function forgetShapes(path) {
  parsed.delete(path);
}

/** @type {CanvasRenderingContext2D | null} */
let probe = null;

/**
 * The key of the shape of `path` under the pointer.
 * @param {SVGPathElement} path
 * @param {MouseEvent} pointer
 */
export function keyAt(path, { clientX, clientY }) {
  const svg = path.ownerSVGElement;
  probe ??= document.createElement("canvas").getContext("2d");
  if (!svg || !probe) return undefined;
  const context = probe;
  const box = svg.getBoundingClientRect();
  const scale = svg.viewBox.baseVal.width / box.width;
  const [x, y] = [(clientX - box.x) * scale, (clientY - box.y) * scale];
  const outlines = shapesOf(path).map(([, outline]) => new Path2D(outline));
  context.lineWidth = 4;
  let found = outlines.findLastIndex((outline) => context.isPointInPath(outline, x, y));
  if (found < 0) found = outlines.findLastIndex((outline) => context.isPointInStroke(outline, x, y));
  return shapesOf(path)[found]?.[0];
}
