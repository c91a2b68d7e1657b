/** @import { Link } from "./links.js" */
import { shapesOf } from "./shapes.js";

const DURATION = 280;
const MOST_CELLS = 500;
const NUMBER = /-?\d+(?:\.\d+)?/g;

/** @type {WeakMap<Element, number[][]>} The numbers of each shape of a path that is on the move. */
const underway = new WeakMap();

/** @type {(outline: string) => number[]} */
const numbersIn = (outline) => (outline.match(NUMBER) ?? []).map(Number);

/**
 * Move the shapes of a new picture from where the same cells were in the old one.
 * @param {Element} old
 * @param {Link[]} oldLinks
 * @param {Element} picture
 * @param {Link[]} links
 */
export function glide(old, oldLinks, picture, links) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const oldGroups = old.querySelectorAll("g[data-link]");
  const movers = [...picture.querySelectorAll("g[data-link]")].flatMap((group, i) => {
    const link = links[Number(group.getAttribute("data-link"))];
    const oldLink = oldLinks[Number(oldGroups[i]?.getAttribute("data-link"))];
    if (!oldLink || Math.max(link.size, oldLink.size) > MOST_CELLS) return [];
    const [before, trace] = [places(oldGroups[i]), link.tracer(oldLink)];
    return [...group.children].flatMap((path) => mover(path, (key) => before.get(trace(key))) ?? []);
  });
  if (!movers.length) return;

  const began = performance.now();
  const step = () => {
    if (!picture.isConnected) return;
    const time = Math.min((performance.now() - began) / DURATION, 1);
    for (const move of movers) move(1 - (1 - time) ** 3);
    if (time < 1) requestAnimationFrame(step);
  };
  requestAnimationFrame(step);
}

/** @param {Element} group */
function places(group) {
  const numbers = new Map();
  for (const path of group.children) {
    const moving = underway.get(path);
    shapesOf(path).forEach(([key, outline], i) => {
      numbers.set(key, moving?.[i] ?? numbersIn(outline));
    });
  }
  return numbers;
}

/**
 * A function that draws `path` part of the way from its origins; null if it has nowhere to go.
 * @param {Element} path
 * @param {(key: number) => number[] | undefined} origin
 */
function mover(path, origin) {
  const shapes = shapesOf(path);
  const to = shapes.map(([, outline]) => numbersIn(outline));
  const from = shapes.map(([key], i) => {
    const numbers = origin(key);
    return numbers?.length === to[i].length ? numbers : to[i];
  });
  if (from.every((numbers, i) => numbers.every((number, j) => number === to[i][j]))) return null;
  const final = path.getAttribute("d") ?? "";
  const letters = final.split(NUMBER);
  underway.set(path, from);
  return (/** @type {number} */ share) => {
    if (share === 1) {
      underway.delete(path);
      path.setAttribute("d", final);
      return;
    }
    const now = from.map((numbers, i) => numbers.map((number, j) => number + (to[i][j] - number) * share));
    underway.set(path, now);
    let data = "";
    let next = 0;
    for (const numbers of now)
      for (const number of numbers) data += `${letters[next++]} ${Math.round(number * 10) / 10}`;
    path.setAttribute("d", data + letters[next]);
  };
}
