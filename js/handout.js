/** @import { Frame, Model, Request } from "./types.js" */
import explorer from "./explorer.js";

/**
 * Stands in for the kernel: it answers a slider's move with the nearest frame drawn beforehand.
 * @param {Frame[]} frames
 * @returns {Model}
 */
function recording(frames) {
  let frame = frames[0];
  let redraw = () => {};

  /** @param {Request} request */
  function answer([answered, moved, value]) {
    if (!frame.controls.some(({ name }) => name === moved)) return;
    const wanted = new Map(frame.controls.map((s) => [s.name, s.name === moved ? Number(value) : s.value]));
    const spans = new Map(frame.controls.map((s) => [s.name, [s.min, s.max - s.min + s.step]]));
    // Places are compared as shares of each slider, since one slider can change the length of another.
    const distances = frames.map(({ controls }) =>
      controls.reduce((sum, { name, value, min, max, step }) => {
        const [from, span] = spans.get(name) ?? [min, 1];
        const gap = Math.abs((value - min) / (max - min + step) - ((wanted.get(name) ?? min) - from) / span);
        return sum + gap * (name === moved ? 1e6 : 1);
      }, 0),
    );
    frame = { ...frames[distances.indexOf(Math.min(...distances))], answered, revision: frame.revision + 1 };
    redraw();
  }

  return {
    get: (/** @type {string} */ name) => /** @type {any} */ (name === "_frame" ? frame : []),
    set: (_, requests) => requests.forEach(answer),
    on: (event, listener) => {
      if (event === "change:_frame") redraw = listener;
    },
    off() {},
    save_changes() {},
    send() {},
  };
}

const holder = /** @type {HTMLElement} */ (document.querySelector("main"));
const bytes = Uint8Array.from(atob(holder.dataset.frames ?? ""), (character) => character.charCodeAt(0));
const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
/** @type {{parts: any[], frames: (Frame & {panels: number[], links: number[]})[]}} */
const { parts, frames } = await new Response(unpacked).json();
/** @type {(positions: number[]) => any[]} */
const fromParts = (positions) => positions.map((position) => parts[position]);
const whole = frames.map((frame) => ({
  ...frame,
  panels: fromParts(frame.panels),
  links: fromParts(frame.links),
}));
explorer.render({ model: recording(whole), el: holder });
