// A step's slider and its Play button. Both only choose among the frames that Python computed.
import { announce } from "../channels.js";

const REST_MS = 350;
const wantsStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

// `settled(key, value)` is called when the thumb comes to rest.
export function track(root, settled) {
  let slider, range, button, timer;
  let held = false;

  function show(index) {
    range.value = index;
    range.setAttribute("aria-valuetext", slider.names[index]);
    const shown = root.querySelector(".live-slider .value");
    shown[shown.type ? "value" : "textContent"] = slider.names[index];
    announce(slider.key, slider.values[index]);
  }

  function showButton() {
    if (!button) return;
    button.textContent = timer ? "Pause" : wantsStillness() ? "Step" : "Play";
    button.classList.toggle("playing", Boolean(timer));
  }

  function stop() {
    clearTimeout(timer);
    timer = null;
    held = false;
    showButton();
  }

  function finish() {
    const wasMoving = timer || held;
    stop();
    if (wasMoving) settled(slider.key, slider.values[range.value]);
  }

  // Every index from the first stop to the last, in the order of playing.
  function route() {
    const [first, ...rest] = slider.stops;
    const indices = [first];
    for (const stop of rest) while (indices.at(-1) !== stop) indices.push(indices.at(-1) + Math.sign(stop - indices.at(-1)));
    return indices;
  }

  function play(fromStart) {
    const indices = route();
    const left = indices.slice(indices.indexOf(range.valueAsNumber) + 1);
    const ahead = fromStart || !left.length ? indices : left;
    if (wantsStillness()) {
      show(ahead.find((index) => slider.stops.includes(index)));
      return settled(slider.key, slider.values[range.value]);
    }
    const frameMs = (1000 * slider.seconds) / indices.length;
    let due = performance.now();
    (function advance() {
      let index = ahead.shift();
      // A slow machine keeps the pace by dropping frames, but never a stop.
      for (; !slider.stops.includes(index) && due + frameMs < performance.now(); due += frameMs) index = ahead.shift();
      show(index);
      due = frameMs + (slider.stops.includes(index) ? performance.now() + REST_MS : due);
      timer = ahead.length ? setTimeout(advance, due - performance.now()) : setTimeout(finish);
    })();
    showButton();
  }

  function connect() {
    range.oninput = () => {
      stop();
      held = true;
      show(range.valueAsNumber);
    };
    range.onchange = finish;
    // A drag that ends where it began fires no change event.
    range.onpointerup = range.onpointercancel = () => setTimeout(() => held && finish());
    if (button) button.onclick = () => (timer ? finish() : play());
  }

  return {
    stop,
    finish,
    update(content, isJustRevealed) {
      const isNew = range !== root.querySelector("[type=range]");
      if (isNew || `${slider?.values}` !== `${content.slider?.values}`) stop();
      slider = content.slider;
      range = root.querySelector("[type=range]");
      button = root.querySelector(".live-slider .play");
      if (!slider) return;
      if (isNew) connect();
      range.max = slider.values.length - 1;
      if (!timer && !held) show(slider.values.indexOf(content.values[slider.key][0]));
      showButton();
      if (!isJustRevealed || !button || wantsStillness()) return;
      // On a phone the picture lies below the answer, and would play unseen.
      if (getComputedStyle(range.closest(".control")).position === "sticky") {
        root.querySelector(".scene").scrollIntoView({ behavior: "smooth" });
      }
      play(true);
    },
  };
}
