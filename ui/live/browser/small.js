// The elements that need only a few lines each.
import { follow, isOn, shownFrame } from "./channels.js";
import { answered } from "./slider.js";

export function readout(root) {
  let content;
  let shown;
  function show() {
    const html = shownFrame(content);
    // Python has escaped all text in it.
    if (html !== shown) root.innerHTML = shown = html;
  }
  return {
    update(next) {
      content = next;
      show();
    },
    remove: follow((channel) => isOn(channel, content) && show()),
  };
}

export function link(root) {
  root.innerHTML = `<button type="button" aria-live="polite">Copy link</button>`;
  const button = root.firstChild;
  button.onclick = async () => {
    const address = answered().then(() => location.href);
    // Browsers give the clipboard only to localhost and HTTPS, and only if asked during the click.
    if (!navigator.clipboard) return prompt("Copy this link:", await address);
    button.textContent = "Copying…";
    const text = address.then((href) => new Blob([href], { type: "text/plain" }));
    try {
      await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    } catch {
      button.textContent = "Copy link";
      return prompt("Copy this link:", await address);
    }
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 1500);
  };
  return { update() {} };
}

export function diagram(root, report) {
  root.onclick = (event) => {
    const anchor = event.target.closest("a");
    if (!anchor || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    report({ page: anchor.getAttribute("href"), time: Date.now() });
  };
  return { update: ({ svg }) => (root.innerHTML = svg) };
}
