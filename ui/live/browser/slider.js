import { announce, forget } from "./channels.js";

// A value that arrives during a run restarts it, so sending freely would freeze the picture. Each value waits as
// long as Python took for the last one. A few may be unanswered, so that Python works while the browser draws.
const MOST_IN_FLIGHT = 3;
const SLACK_MS = 12;
const PATIENCE_MS = 400;
const waiting = new Map();
let inFlight = [];
let runMs = PATIENCE_MS;
let lastTicket = Date.now();
let timer;

function sendNext() {
  clearTimeout(timer);
  if (!waiting.size) return;
  const [channel, { send, dragging }] = waiting.entries().next().value;
  // A release goes alone, so that no earlier run can still be at work on the page that stays.
  const pause = dragging && inFlight.length < MOST_IN_FLIGHT ? runMs + SLACK_MS : PATIENCE_MS + 2 * runMs;
  const wait = inFlight.length ? inFlight.at(-1).sentAt + pause - performance.now() : 0;
  if (wait > 0) {
    timer = setTimeout(sendNext, wait);
    return;
  }
  waiting.delete(channel);
  inFlight.push({ channel, ticket: ++lastTicket, sentAt: performance.now() });
  send(lastTicket);
  sendNext();
}

const isAhead = () => waiting.size > 0 || inFlight.length > 0;
const isRunning = () => document.querySelector("[data-testid=stApp]")?.dataset.testScriptState !== "notRunning";

// Resolves once Python has answered all that the viewer did, so that the address and the page's links are current.
export async function answered() {
  do await new Promise((later) => setTimeout(later, 40));
  while (isAhead() || isRunning());
}

// These carry the settings of the last run, so a click on one just after a drag waits for the next.
const CARRIERS = "[data-testid=stPageLink-NavLink], .st-key-presets [data-testid=stButton] button";

async function deferClick(event) {
  const label = event.target.closest?.(CARRIERS)?.textContent;
  if (!label || !isAhead() || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  await answered();
  [...document.querySelectorAll(CARRIERS)].find((each) => each.textContent === label)?.click();
}
document.addEventListener("click", deferClick, { capture: true });

export function acknowledge(root) {
  return {
    update({ ticket, milliseconds }) {
      root.dataset.run = runMs = milliseconds;
      inFlight = inFlight.filter((value) => value.ticket > ticket);
      sendNext();
    },
  };
}

let count = 0;

export function slider(root, report) {
  const id = `live-slider-${count++}`;
  root.innerHTML = `
    <div><label for="${id}"></label><input type="text" spellcheck="false" autocomplete="off"></div>
    <input type="range" id="${id}">
    <div class="ends"><span></span><span></span></div>
    <div class="problem" role="alert"></div>`;
  const [box, range] = root.querySelectorAll("input");
  const problem = root.querySelector(".problem");
  let content;
  let held = false;
  let typing = false;
  let sent = 0;

  const written = (value) => value.replace("inf", "∞");
  const numeric = (text) => Number(text.replace(/^(∞|inf(inity)?)$/i, "Infinity"));
  const thumbValue = () => {
    const { positions, step } = content;
    return positions[step ? Math.round((range.value - range.min) / step) : range.value];
  };

  function show(value) {
    if (!typing) box.value = written(value);
    range.setAttribute("aria-valuetext", written(value));
    if (content.swept) announce(content.channel, value);
  }

  function queue(value, dragging) {
    const send = (ticket) => {
      sent = ticket;
      report({ value, dragging, ticket });
    };
    waiting.set(content.channel, { send, dragging });
    sendNext();
  }

  function settle() {
    held = false;
    queue(thumbValue(), false);
  }

  range.oninput = () => {
    held = true;
    typing = false;
    problem.textContent = "";
    show(thumbValue());
    if (!content.swept) queue(thumbValue(), true);
  };
  range.onchange = settle;
  // A drag that ends where it began fires no change event.
  range.onpointerup = range.onpointercancel = range.onblur = () => setTimeout(() => held && settle());

  box.oninput = () => (typing = true);
  box.onchange = () => {
    const text = box.value.trim().replace(",", ".").replace("−", "-");
    const [low, high] = [content.positions[0], content.positions.at(-1)];
    const value = text ? numeric(text) : NaN;
    const allowed = value >= numeric(low) && value <= numeric(high);
    problem.textContent = allowed ? "" : `Type a number from ${written(low)} to ${written(high)}.`;
    typing = !allowed;
    if (allowed) queue(String(value).replace("Infinity", "inf"), false);
  };

  return {
    update(next) {
      if (content && content.value !== next.value && document.activeElement !== box) {
        typing = false;
        problem.textContent = "";
      }
      content = next;
      const { label, positions, step, ends } = content;
      root.classList.toggle("main", content.main);
      root.querySelector("label").textContent = label;
      box.setAttribute("aria-label", `Exact value of ${label.toLowerCase()}`);
      root.querySelectorAll(".ends span").forEach((end, side) => (end.textContent = ends?.[side] ?? ""));
      // The hand is ahead of Python: an answer to an earlier value must not pull the thumb back.
      if (held || waiting.has(content.channel) || content.ticket < sent) return;
      range.min = step ? positions[0] : 0;
      range.max = step ? positions.at(-1) : positions.length - 1;
      range.step = step ?? 1;
      range.value = step ? positions[content.nearest] : content.nearest;
      show(content.value);
    },
    remove() {
      waiting.delete(content.channel);
      inFlight = inFlight.filter((value) => value.channel !== content.channel);
      forget(content.channel);
    },
  };
}
