/** @import { Link } from "./links.js" */
import { shapesOf } from "./shapes.js";

const DURATION = 280;
const MOST_CELLS = 500;
const NUMBER = /-?\d+(?:\.\d+)?/g;

/** @type {WeakMap<Element, number[][]>} The numbers of each shape of a path that is on the move. */
const underway = new WeakMap();

/** @type {(outline: string) => number[]} */
const numbersIn = (outline) => (outline.match(NUMBER) ?? []).map(Number);

/** @type {WeakMap<Element, number>} Each panel's next step of animation. */
const booked = new WeakMap();

/**
 * Note where the shapes in `panel` are. The function returned moves those of the next picture from there.
 * @param {Element} panel
 * @param {Link[]} oldLinks
 * @returns {(links: Link[]) => void}
 */
export function glideFrom(panel, oldLinks) {
  cancelAnimationFrame(booked.get(panel) ?? 0);
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return () => {};
  /** @type {(links: Link[]) => ({group: Element, link: Link} | null)[]} */
  const smallGroups = (links) =>
    [...panel.querySelectorAll("g[data-link]")].map((group) => {
      const link = links[Number(group.getAttribute("data-link"))];
      return link.size <= MOST_CELLS ? { group, link } : null;
    });
  const origins = smallGroups(oldLinks).map((old) => old && { link: old.link, places: places(old.group) });

  return (links) => {
    const movers = smallGroups(links).flatMap((now, i) => {
      const origin = origins[i];
      if (!now || !origin) return [];
      const trace = now.link.tracer(origin.link);
      return [...now.group.children].flatMap(
        (path) => mover(path, (key) => origin.places.get(trace(key))) ?? [],
      );
    });
    const began = performance.now();
    const step = () => {
      const time = Math.min((performance.now() - began) / DURATION, 1);
      for (const move of movers) move(1 - (1 - time) ** 3);
      if (time < 1) booked.set(panel, requestAnimationFrame(step));
    };
    if (movers.length) booked.set(panel, requestAnimationFrame(step));
  };
}

/** @param {Element} group */
function places(group) {
  const numbers = new Map();
  for (const path of group.children) {
    const moving = underway.get(path);
    underway.delete(path);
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
