/** @import { Cell, Frame } from "./types.js" */
import morphdom from "morphdom";
import { arrange, make, setText } from "./dom.js";
import { glideFrom } from "./glide.js";
import { Link } from "./links.js";
import { forgetShapes, shapesOf } from "./shapes.js";

const LARGE_TABLE = 12_000;

/** The pictures and tables of a frame, and the lighting of cells across them. */
export class Panels {
  element = make("div", "panels");
  /** @type {Link[]} */
  links = [];
  /** @type {Map<string, {section: HTMLElement, title: HTMLElement, body: HTMLElement, html: string}>} */
  shown = new Map();

  /** @param {Frame} frame */
  show(frame) {
    const links = frame.links.map((spec) => new Link(spec, frame.context));
    const shown = new Map();
    this.mark([], "selected");
    for (const { name, title, share, html } of frame.panels) {
      const panel = this.shown.get(name) ?? emptyPanel(name);
      shown.set(name, panel);
      panel.section.style.width = `${share * 100}%`;
      setText(panel.title, title);
      if (panel.html === html) continue;
      const glideTo = glideFrom(panel.body, this.links);
      panel.html = html;
      patch(panel.body, html);
      glideTo(links);
      const picture = panel.body.querySelector(":scope > svg");
      if (picture?.querySelector("[data-link]")) {
        Object.assign(panel.body, { tabIndex: 0, role: "application" });
        panel.body.ariaLabel = `${picture.ariaLabel}. Arrow keys visit the cells, and Enter selects.`;
      }
    }
    this.shown = shown;
    this.links = links;
    arrange(
      this.element,
      [...shown.values()].map((panel) => panel.section),
    );
  }

  /** @type {(element: Element) => Link | undefined} */
  linkOf(element) {
    return this.links[Number(element.closest("[data-link]")?.getAttribute("data-link") ?? Number.NaN)];
  }

  /**
   * Mark `cells` in every panel, in place of the last ones marked in this `role`.
   * @param {Cell[]} cells
   * @param {"lit" | "selected"} role
   */
  mark(cells, role) {
    const name = `crosstile-${role}`;
    for (const marked of this.element.querySelectorAll(`.${name}`)) {
      if (marked instanceof SVGElement) marked.remove();
      else marked.classList.remove(name);
    }
    if (!cells.length) return;
    const keys = new Map(
      this.links.map((link) => [link, new Set(cells.flatMap((cell) => link.matching(cell)))]),
    );
    for (const group of this.element.querySelectorAll("[data-link]")) {
      const link = this.linkOf(group);
      const wanted = link && keys.get(link);
      if (!wanted?.size) continue;
      for (const cell of group.querySelectorAll("[data-key]")) {
        if (wanted.has(Number(cell.getAttribute("data-key")))) cell.classList.add(name);
      }
      if (group instanceof SVGElement) outline(group, wanted, name);
    }
  }
}

/**
 * Change only what differs: that is quicker to paint, and keeps focus, typing and scrolling.
 * @type {(body: HTMLElement, html: string) => void}
 */
function patch(body, html) {
  // A large table of another shape shares too little with the old one to be worth comparing.
  const old = body.querySelector("thead");
  if (old && !body.querySelector("input") && html.length > LARGE_TABLE && !html.includes(old.innerHTML)) {
    body.innerHTML = html;
    return;
  }
  const wanted = document.createElement("div");
  wanted.innerHTML = html;
  morphdom(body, wanted, {
    childrenOnly: true,
    getNodeKey: () => undefined,
    onBeforeElUpdated(old, next) {
      if (old.isEqualNode(next) || (old instanceof HTMLInputElement && old.matches(":focus"))) return false;
      forgetShapes(old);
      return true;
    },
  });
}

/** @param {string} name */
function emptyPanel(name) {
  const [title, body] = [make("div", "panel-title"), make("div", "panel-body")];
  body.dataset.plot = name;
  return { section: make("div", "panel", title, body), title, body, html: "" };
}

/** @type {(group: SVGElement, keys: Set<number>, name: string) => void} */
function outline(group, keys, name) {
  const shapes = [...group.children].flatMap(shapesOf).filter(([key]) => keys.has(key));
  if (!shapes.length) return;
  // A rim in the paper's colour keeps the outline visible on any fill.
  for (const part of ["crosstile-rim", "crosstile-outline"]) {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("d", shapes.map(([, data]) => data).join(""));
    path.classList.add(name, part);
    group.ownerSVGElement?.append(path);
  }
}
