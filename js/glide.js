/** @import { Link } from "./links.js" */
import { shapesOf } from "./shapes.js";

const DURATION = 280;
const MOST_CELLS = 500;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const NUMBER = /-?\d+(?:\.\d+)?/g;

/** @type {WeakMap<Element, {shapes: unknown, numbers: number[][]}>} Where a path's shapes are just now. */
const drawn = new WeakMap();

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
  if (REDUCED_MOTION.matches) return () => {};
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
    const shapes = shapesOf(path);
    const last = drawn.get(path);
    shapes.forEach(([key, outline], i) => {
      numbers.set(key, last?.shapes === shapes ? last.numbers[i] : numbersIn(outline));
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
  const now = from.map((numbers) => [...numbers]);
  drawn.set(path, { shapes, numbers: now });
  if (from.every((numbers, i) => numbers.every((number, j) => number === to[i][j]))) return null;
  const final = path.getAttribute("d") ?? "";
  const letters = final.split(NUMBER);
  return (/** @type {number} */ share) => {
    let data = "";
    let next = 0;
    now.forEach((numbers, i) => {
      for (let j = 0; j < numbers.length; j++) {
        numbers[j] = share < 1 ? from[i][j] + (to[i][j] - from[i][j]) * share : to[i][j];
        data += `${letters[next++]} ${Math.round(numbers[j] * 4) / 4}`;
      }
    });
    path.setAttribute("d", share < 1 ? data + letters[next] : final);
  };
}
