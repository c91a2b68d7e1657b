// What the explorer learns from the page around it. Each function returns one that stops it.

const SMALLEST_RESIZE = 20;

/**
 * Follow the host's theme. Hosts flag it in different ways, but all write light text on a dark page.
 * @param {HTMLElement} host
 * @param {HTMLElement} root
 */
export function followTheme(host, root) {
  const apply = () => {
    const [red, green, blue] = (getComputedStyle(host).color.match(/[\d.]+/g) ?? []).map(Number);
    root.dataset.theme = red + green + blue > 384 ? "dark" : "light";
  };
  const [changes, attachment] = [new MutationObserver(apply), new ResizeObserver(apply)];
  for (const element of [document.documentElement, document.body])
    changes.observe(element, { attributes: true });
  attachment.observe(root);
  return () => {
    changes.disconnect();
    attachment.disconnect();
  };
}

/**
 * Report the room for panels, so that the kernel can lay out labels at their true size.
 * @param {HTMLElement} element
 * @param {(width: number) => void} report
 */
export function followWidth(element, report) {
  let reported = 0;
  const observer = new ResizeObserver(() => {
    const width = element.clientWidth;
    if (!width || Math.abs(width - reported) < SMALLEST_RESIZE) return;
    reported = width;
    report(width);
  });
  observer.observe(element);
  return () => observer.disconnect();
}
