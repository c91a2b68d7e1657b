/** @import { Model } from "./types.js" */
import { arrange, make, setText } from "./dom.js";

/**
 * While the kernel works on a slow move, show how far it is and offer to stop it.
 * @param {Model} model
 * @param {HTMLElement} element
 */
export function followWork(model, element) {
  const [stop, text] = [make("button", "button", "Stop"), make("span", "")];
  stop.onclick = () => model.send("stop");
  const show = () => {
    const [turn, news] = model.get("_busy");
    arrange(element, news ? [stop, text] : []);
    setText(text, news ?? "");
    if (turn !== undefined) model.send(turn);
  };
  show();
  model.on("change:_busy", show);
  return () => model.off("change:_busy", show);
}
