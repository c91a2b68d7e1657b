/*! Includes morphdom: MIT licence, copyright Patrick Steele-Idem. */
/** @import { Model } from "./types.js" */
import { followWork } from "./busy.js";
import { Controls, copyButton, stepBookmarksByKey } from "./controls.js";
import { closest, make, setText } from "./dom.js";
import { Panels } from "./panels.js";
import { watchPointing } from "./pointing.js";
import { Requests } from "./requests.js";
import { followTheme, followWidth } from "./surroundings.js";
import { Tooltip } from "./tooltip.js";

const SETTLE_TIME = 400;
const HEAD_START = 4;

/** @param {{model: Model, el: HTMLElement}} view */
function render({ model, el }) {
  const requests = new Requests(model);
  const [complaint, code] = [make("div", "complaint"), make("pre", "code")];
  const controls = new Controls(
    (name, value) => requests.add(name, value, value !== null),
    [copyButton(() => model.get("_frame").code, code)],
  );
  const panels = new Panels();
  const busy = make("div", "busy");
  const root = make("div", "", controls.major, controls.minor, busy, complaint, code, panels.element);
  const tooltip = new Tooltip(root);
  root.append(tooltip.element);
  Object.assign(root, { className: "crosstile mathjax_ignore", role: "group", ariaLabel: "Explorer" });
  // JupyterLab takes the arrow keys unless the focused element itself says otherwise.
  root.addEventListener("focusin", (event) =>
    closest(event, "*")?.setAttribute("data-lm-suppress-shortcuts", ""),
  );
  stepBookmarksByKey(root);
  complaint.role = "alert";
  const release = watchPointing(panels, tooltip, (name, value) => requests.add(name, value, false));
  let timer = 0;

  function show() {
    const frame = model.get("_frame");
    release();
    controls.show(frame.controls, (name) => requests.waiting(name));
    panels.show(frame);
    panels.mark(frame.selection, "selected");
    setText(complaint, frame.complaint);
    setText(code, "");
    root.classList.toggle("crosstile-presenting", frame.presenting);
    root.dataset.revision = `${frame.revision}`;
  }

  function showAndSettle() {
    clearTimeout(timer);
    if (requests.open.length) {
      // In a drag, let the next move leave first, so that the kernel works while this frame is painted.
      timer = setTimeout(show, HEAD_START);
      return;
    }
    show();
    timer = setTimeout(() => requests.open.length || model.send("settled"), SETTLE_TIME);
  }

  show();
  el.append(make("style", "", `.${model.get("_frame").still}{display:none}`), root);
  model.on("change:_frame", showAndSettle);
  const stops = [
    followWork(model, busy),
    followTheme(el, root),
    followWidth(panels.element, (width) => requests.add("width", width, true)),
  ];
  return () => {
    clearTimeout(timer);
    model.off("change:_frame", showAndSettle);
    for (const stop of stops) stop();
    el.replaceChildren();
  };
}

// anywidget loads this module anew for each widget, and a page never unloads one. If all explorers run
// the first copy, the others are never compiled. Python fills in the checksum, to keep versions apart.
const copies = /** @type {Record<symbol, {render: typeof render}>} */ (/** @type {unknown} */ (globalThis));
const key = Symbol.for("crosstile CHECKSUM");
copies[key] ??= { render };

export default copies[key];
