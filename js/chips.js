/** @import { Control, Send } from "./types.js" */
import { arrange, make } from "./dom.js";

const DRAG_DISTANCE = 5;

/**
 * A button per option. A click switches it; dragging or the arrow keys move it among those that are on.
 * @type {(name: string, send: Send) => Control}
 */
export function chips(name, send) {
  const list = make("span", "chip-list");
  const element = make("div", "chips", make("span", "caption", name), list);
  element.role = "group";
  element.ariaLabel = name;
  /** @type {HTMLButtonElement[]} */
  let buttons = [];
  /** @type {number[]} */
  let on = [];
  let movable = false;

  function draw() {
    const focused = buttons.find((chip) => chip.matches(":focus"));
    buttons.forEach((chip, i) => {
      chip.ariaPressed = `${on.includes(i)}`;
    });
    const off = buttons.filter((_, i) => !on.includes(i));
    arrange(list, movable ? [...on.map((i) => buttons[i]), ...off] : buttons);
    focused?.focus({ preventScroll: true });
  }

  /** @param {number[]} options */
  function choose(options) {
    on = options;
    draw();
    send(name, on);
  }

  /** @type {(option: number, position: number) => void} */
  function move(option, position) {
    const others = on.filter((i) => i !== option);
    choose(others.toSpliced(Math.max(position, 0), 0, option));
  }

  /** @type {(text: string, option: number) => HTMLButtonElement} */
  function chip(text, option) {
    const button = make("button", "chip", text);
    button.title = movable ? `${text}: click to switch, drag or use the arrow keys to move` : text;
    let dragged = false;
    button.onclick = () => {
      if (!dragged) choose(on.includes(option) ? on.filter((i) => i !== option) : [...on, option]);
      dragged = false;
    };
    if (!movable) return button;
    button.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step || !on.includes(option)) return;
      event.preventDefault();
      move(option, on.indexOf(option) + step);
    };
    button.onpointerdown = (start) => {
      dragged = false;
      button.setPointerCapture(start.pointerId);
      button.onpointermove = ({ clientX, clientY }) => {
        const [dx, dy] = [clientX - start.clientX, clientY - start.clientY];
        dragged ||= Math.hypot(dx, dy) > DRAG_DISTANCE;
        if (dragged)
          button.style.translate = `${dx / button.currentCSSZoom}px ${dy / button.currentCSSZoom}px`;
      };
      button.onlostpointercapture = () => {
        button.onpointermove = null;
        button.style.translate = "";
      };
      button.onpointerup = (end) => {
        button.style.translate = "";
        if (dragged)
          move(
            option,
            nearest(
              on.map((i) => buttons[i]),
              end,
            ),
          );
        setTimeout(() => {
          dragged = false;
        });
      };
    };
    return button;
  }

  return {
    element,
    show(spec, waiting) {
      movable = spec.movable;
      if (buttons.map((button) => button.textContent).join("\n") !== spec.options.join("\n")) {
        buttons = spec.options.map(chip);
      }
      if (!waiting) on = spec.value;
      draw();
    },
  };
}

/** @type {(elements: HTMLElement[], point: PointerEvent) => number} */
function nearest(elements, { clientX, clientY }) {
  const distances = elements.map((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, 4 * (y + height / 2 - clientY));
  });
  return distances.indexOf(Math.min(...distances));
}
