// Shows a step of the lesson or the tour. What the viewer does changes a link, {key: [text]}, which is reported
// whole. Python, or an exported file's table, answers with the screen for that link.
import { announce } from "../channels.js";
import { chart } from "../chart.js";
import { download } from "../saving.js";
import { answered } from "../slider.js";
import { link as copyLink, readout } from "../small.js";
import { clicker } from "./clicker.js";
import { clip } from "./clip.js";
import { track } from "./track.js";

const KINDS = { chart, clip, link: copyLink, readout };
const NOTHING = "(none)";
const TYPED = "typed.";
const PATIENCE_MS = 1000;

export function deck(root, report) {
  const views = new Map();
  const edited = new Set();
  const slider = track(root, (key, value) => send({ [key]: [value], [TYPED + key]: null }));
  let content;
  let link = {};
  let sent = 0;

  const all = (selector) => [...root.querySelectorAll(selector)];
  const only = (keys) => Object.fromEntries(Object.entries(link).filter(([key]) => keys.includes(key.replace(TYPED, ""))));
  const valueOf = (key) => (content.ticket < sent ? (link[key] ?? content.defaults[key]) : content.values[key]) ?? [];

  // What is in a box counts as soon as anything else happens, with or without Enter.
  function takeTyped() {
    for (const box of edited) link[TYPED + box.dataset.type] = [box.value];
    edited.clear();
  }

  function send(changes, more) {
    takeTyped();
    for (const [key, value] of Object.entries(changes)) {
      if (!value || `${value}` === `${content.defaults[key]}`) delete link[key];
      else link[key] = value;
    }
    sent = Math.max(sent + 1, Date.now());
    showChoices();
    deliver({ link: { ...link }, ticket: sent, ...more });
  }

  // Streamlit can lose a change when two runs overlap. One that it has left unanswered goes again.
  function deliver(change) {
    report({ ...change, time: Date.now() });
    const isOwed = () => root.isConnected && change.ticket === sent && content.ticket < sent;
    setTimeout(() => isOwed() && answered().then(() => isOwed() && deliver(change)), PATIENCE_MS);
  }

  function turn(way) {
    const { key, names, kept } = content;
    const now = names.indexOf(names.includes(link[key]?.at(-1)) ? link[key].at(-1) : names[0]);
    const name = names[{ back: now - 1, next: now + 1, first: 0 }[way]];
    if (name) restore(kept, { [key]: [name] });
  }

  function restore(kept, changes = {}) {
    slider.stop();
    takeTyped();
    link = { ...changes, ...only(kept) };
    send({});
  }

  root.onclick = (event) => {
    const button = event.target.closest("button, [data-door]");
    const { turn: way, choose, tick, reset, door, save, text } = button?.dataset ?? {};
    if (way) turn(way);
    else if (choose) send({ [choose]: [button.value] });
    else if (reset) restore([content.key, ...(reset === "all" ? content.kept : ["guess"])]);
    else if (save) download(save, new Blob([text], { type: "application/octet-stream" }));
    else if (tick) {
      const on = all(`[data-tick="${tick}"]`).filter((each) => valueOf(tick).includes(each.value) !== (each === button));
      send({ [tick]: on.length ? on.map((each) => each.value) : [NOTHING] });
    } else if (door && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      slider.finish();
      send({}, { door });
    }
  };
  root.oninput = ({ target }) => target.dataset.type && edited.add(target);
  root.onchange = ({ target }) => edited.has(target) && send({});

  function showChoices() {
    for (const button of all(".options button")) {
      button.setAttribute("aria-pressed", valueOf(button.dataset.choose ?? button.dataset.tick).includes(button.value));
    }
  }

  function showTyped() {
    for (const box of all("[data-type]").filter((box) => !edited.has(box))) {
      const key = box.dataset.type;
      box.value = link[TYPED + key]?.at(-1) ?? content.written[key] ?? box.value;
      box.setAttribute("aria-invalid", key in content.problems);
    }
    for (const note of all("[data-problem]")) note.textContent = content.problems[note.dataset.problem] ?? "";
  }

  // Parts outlive their frame, so that a chart keeps its zoom and a clip plays on when the answer comes.
  function setFrame(before) {
    const focused = root.contains(document.activeElement) && document.activeElement;
    const isSameStep = before?.name === content.name;
    const open = all("details").map((fold) => fold.open);
    root.innerHTML = content.frame;
    const names = all("[data-slot]").map((slot) => slot.dataset.slot);
    for (const name of views.keys()) if (!isSameStep || !names.includes(name)) drop(name);
    for (const slot of all("[data-slot]")) {
      const name = slot.dataset.slot;
      if (!views.has(name)) {
        const { kind } = content.parts[name] ?? { kind: name };
        const element = Object.assign(document.createElement("div"), { className: `live-${kind}` });
        element.dataset.name = name;
        views.set(name, { element, ...KINDS[kind](element) });
      }
      slot.replaceWith(views.get(name).element);
    }
    if (isSameStep) all("details").forEach((fold, place) => (fold.open = open[place]));
    else if (before) root.scrollIntoView();
    const same = focused?.id && !focused.closest(".foot") && root.querySelector(`[id="${focused.id}"]:enabled`);
    if (before) (same || root.querySelector(isSameStep ? ".asking" : "h1")).focus({ preventScroll: true });
  }

  function drop(name) {
    views.get(name).remove?.();
    views.delete(name);
  }

  const stopClicker = clicker(turn);
  return {
    update(next) {
      // The viewer is ahead: an answer to an earlier link must not undo what they have done since.
      if (content && next.ticket < sent) return;
      const before = content;
      const isAnswered = before?.ticket < sent;
      content = next;
      link = { ...content.link };
      if (before?.name !== content.name) edited.clear();
      if (before?.frame !== content.frame) setFrame(before);
      announce("guess", link.guess?.at(-1));
      // A link that holds a guess opens where it says, and only a guess made here starts the slider playing.
      slider.update(content, isAnswered && content.revealed && before.name === content.name && !before.revealed);
      for (const [name, part] of Object.entries(content.parts)) views.get(name).update({ name, ...part });
      showChoices();
      showTyped();
    },
    remove() {
      stopClicker();
      slider.stop();
      [...views.keys()].forEach(drop);
    },
  };
}
