/** @import { Control, ControlSpec, Send } from "./types.js" */
import { chips } from "./chips.js";
import { arrange, closest, make, setText } from "./dom.js";

/** @type {(name: string, send: Send) => Control} */
function slider(name, send) {
  const input = make("input", "");
  const readout = make("span", "readout");
  input.type = "range";
  input.ariaLabel = name;
  input.oninput = () => send(name, input.valueAsNumber);
  return {
    element: make("label", "slider", make("span", "caption", name), readout, input),
    show({ min, max, step, value, text }, waiting) {
      for (const [key, limit] of Object.entries({ min, max, step })) {
        if (input.getAttribute(key) !== `${limit}`) input.setAttribute(key, `${limit}`);
      }
      if (!waiting) input.valueAsNumber = value;
      input.disabled = min === max;
      input.ariaValueText = readout.title = text;
      setText(readout, text);
    },
  };
}

/** @type {(name: string, send: Send) => Control} */
function chooser(name, send) {
  const select = make("select", "");
  select.ariaLabel = name;
  select.onchange = () => send(name, select.selectedIndex);
  let listed = "";
  return {
    element: make("label", "chooser", make("span", "caption", name), select),
    show({ options, value }, waiting) {
      if (listed !== JSON.stringify(options))
        select.replaceChildren(...options.map((text) => new Option(text)));
      listed = JSON.stringify(options);
      if (!waiting && select.selectedIndex !== value) select.selectedIndex = value;
    },
  };
}

/** @type {(name: string, send: Send) => Control} */
function button(name, send) {
  const element = make("button", "button", name);
  element.onclick = () => send(name, null);
  return {
    element,
    show({ pressed }) {
      element.ariaPressed = pressed === null ? null : `${pressed}`;
    },
  };
}

const BUILDERS = { slider, chooser, chips, button };

/** The main sliders in one row and the other controls below. They outlive frames, so drags go on. */
export class Controls {
  /** @type {Map<string, Control>} */
  built = new Map();
  major = make("div", "major");
  minor = make("div", "minor-controls");

  /**
   * @param {Send} send
   * @param {HTMLElement[]} extras Controls that need no kernel.
   */
  constructor(send, extras) {
    this.send = send;
    this.extras = extras;
  }

  /**
   * @param {ControlSpec[]} specs
   * @param {(name: string) => boolean} waiting
   */
  show(specs, waiting) {
    const elements = specs.map((spec) => {
      const control = this.built.get(spec.name) ?? BUILDERS[spec.kind](spec.name, this.send);
      this.built.set(spec.name, control);
      control.show(spec, waiting(spec.name));
      return control.element;
    });
    arrange(
      this.major,
      elements.filter((_, i) => !specs[i].minor),
    );
    arrange(this.minor, [...elements.filter((_, i) => specs[i].minor), ...this.extras]);
  }
}

/**
 * Let the left and right arrows, and a presenter's remote, step through bookmarks from anywhere in `root`
 * that has no use of its own for them.
 * @param {HTMLElement} root
 */
export function stepBookmarksByKey(root) {
  /** @param {KeyboardEvent} event */
  const step = (event) => {
    const input = root.querySelector("input[aria-label=Bookmark]");
    const by = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
    const taken = event.key.startsWith("Arrow") && closest(event, "input, select, .crosstile-chip");
    if (!(input instanceof HTMLInputElement) || !by || taken) return;
    event.preventDefault();
    event.stopPropagation();
    input.stepUp(by);
    input.dispatchEvent(new Event("input"));
  };
  root.tabIndex = -1;
  root.addEventListener("keydown", step, { capture: true });
}

/**
 * A button that copies code. Where the clipboard is closed to pages, the code is shown to copy by hand.
 * @param {() => string} code
 * @param {HTMLElement} fallback
 */
export function copyButton(code, fallback) {
  const element = make("button", "button", "Copy code");
  element.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code());
      element.textContent = "Copied";
      setTimeout(() => setText(element, "Copy code"), 1500);
    } catch {
      fallback.textContent = code();
    }
  };
  return element;
}
