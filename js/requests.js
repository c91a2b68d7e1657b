/** @import { Model } from "./types.js" */

/**
 * The moves that the kernel has not answered yet. They travel as one synced trait, so that the moves
 * of a fast drag merge instead of queueing.
 */
export class Requests {
  /** @param {Model} model */
  constructor(model) {
    this.model = model;
  }

  get open() {
    const { answered } = this.model.get("_frame");
    return this.model.get("_requests").filter(([number]) => number > answered);
  }

  /**
   * @param {string} control
   * @param {unknown} value
   * @param {boolean} supersedes Whether it makes the same control's last request pointless.
   */
  add(control, value, supersedes) {
    const open = this.open;
    const number = (open.at(-1)?.[0] ?? this.model.get("_frame").answered) + 1;
    if (supersedes && open.at(-1)?.[1] === control) open.pop();
    this.model.set("_requests", [...open, [number, control, value]]);
    this.model.save_changes();
  }

  /** @param {string} control */
  waiting(control) {
    return this.open.some((request) => request[1] === control);
  }
}
