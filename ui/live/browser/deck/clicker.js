// A presenter's clicker sends Page Up and Page Down, or the left and right arrows.
const WAYS = { PageUp: "back", ArrowLeft: "back", PageDown: "next", ArrowRight: "next" };

// Returns a function that stops listening.
export function clicker(turn) {
  let pointedAt;

  // The arrows stay with a slider that was reached by keyboard, and with a caret that has somewhere to go.
  function needsArrow({ target, key, repeat }) {
    if (target.type === "range" || target.tagName === "PRE") return !pointedAt?.contains(target);
    if (target.type !== "text") return false;
    const { selectionStart, selectionEnd, value } = target;
    return repeat || (key === "ArrowLeft" ? selectionEnd > 0 : selectionStart < value.length);
  }

  function press(event) {
    if (event.key === "Tab") pointedAt = null;
    if (event.key === "Enter" && event.target.type === "text") event.target.blur();
    if (!WAYS[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key.startsWith("Arrow") && needsArrow(event)) return;
    event.preventDefault();
    if (!event.repeat) turn(WAYS[event.key]);
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  document.addEventListener("keydown", press, options);
  document.addEventListener("pointerdown", ({ target }) => (pointedAt = target.closest(".control, pre")), options);
  return () => listening.abort();
}
