// Records the microphone, passes the file to Python piece by piece, and draws Python's reading of it.
const PIECE_MS = 300;
const PIECE_BYTES = 48_000;
// A piece that Python has not answered by then is sent again, as after a broken connection.
const PATIENCE_MS = 6000;
const REFUSALS = {
  NotAllowedError: "The browser was refused the microphone. Allow it beside the address bar and press again, or use a file.",
  NotFoundError: "No microphone was found. Plug one in and press again, or use a file.",
};
const INSECURE = "Browsers offer the microphone only on localhost or HTTPS. Use a file.";
const UNUSABLE = "The microphone could not be started: another program may have it. Press again, or use a file.";
const PROCESSED = "This browser keeps its own processing of the sound on, which can change the verdict.";

export default function ({ parentElement, data, setStateValue }) {
  const view = (parentElement.microphone ??= microphone(parentElement));
  view.update(JSON.parse(data.json), (piece) => setStateValue("piece", piece));
  return view.remove;
}

function microphone(parent) {
  const root = parent.appendChild(document.createElement("div"));
  root.className = "microphone";
  root.innerHTML = `
    <button type="button"><i></i><span></span></button>
    <div class="meter"><span></span><progress aria-label="Speech heard"></progress><b role="status"></b></div>
    <p role="alert"></p>`;
  const [button, action, speech, bar, level, problem] = ["button", "button span", ".meter span", "progress", "b", "p"].map(
    (selector) => root.querySelector(selector),
  );
  const listening = new AbortController();
  let content, report, take;
  let state = "idle";

  function draw(next = state) {
    root.dataset.state = state = next;
    action.textContent = { idle: "Record", asking: "Allow…", recording: "Stop", sending: "Sending…" }[state];
    button.setAttribute("aria-label", `${action.textContent}: ${content.label}`);
    const reading = take && content.answer?.take === take.id && content.level;
    root.dataset.level = reading?.name ?? "";
    level.textContent = reading?.words ?? "";
    speech.textContent = content.speech;
    bar.value = content.share;
  }

  async function start() {
    problem.textContent = navigator.mediaDevices ? "" : INSECURE;
    if (problem.textContent) return;
    // One voice must not go into two boxes.
    document.dispatchEvent(new Event("microphone-wanted"));
    draw("asking");
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: { ...content.audio, channelCount: 1 } });
      if (state !== "asking" || take) return release(stream);
      record(stream);
    } catch (error) {
      release(stream);
      problem.textContent = REFUSALS[error.name] ?? UNUSABLE;
      draw("idle");
    }
  }

  function record(stream) {
    const settings = stream.getTracks()[0].getSettings();
    if (Object.keys(content.audio).some((name) => settings[name])) problem.textContent = PROCESSED;
    const recorder = new MediaRecorder(stream, { audioBitsPerSecond: content.bitsPerSecond });
    const mine = { id: crypto.randomUUID(), recorder, unsent: new Blob(), at: 0 };
    const limit = setTimeout(stop, 1000 * content.maxSeconds);
    recorder.ondataavailable = ({ data }) => {
      mine.unsent = new Blob([mine.unsent, data]);
      send();
    };
    // This comes too when the microphone is unplugged.
    recorder.onstop = () => {
      clearTimeout(limit);
      release(stream);
      if (take !== mine) return;
      draw("sending");
      send();
    };
    recorder.start(PIECE_MS);
    take = mine;
    draw("recording");
  }

  function stop() {
    if (state === "asking") draw("idle");
    take?.recorder.stop();
  }

  // One piece is on its way at a time. The last is empty, so that Streamlit's copy of it holds no sound.
  function send() {
    if (!take || take.waiting || !(take.unsent.size || state === "sending")) return;
    const [mine, reader] = [take, new FileReader()];
    const piece = { take: take.id, at: take.at, last: !take.unsent.size, time: Date.now() };
    take.waiting = setTimeout(() => resume(true), PATIENCE_MS);
    reader.onload = () => take === mine && report({ ...piece, sound: reader.result.split(",")[1] ?? "" });
    reader.readAsDataURL(take.unsent.slice(0, PIECE_BYTES));
  }

  function resume(atOnce) {
    take.waiting = clearTimeout(take.waiting);
    if (atOnce) send();
  }

  function drop() {
    stop();
    clearTimeout(take?.waiting);
    take = null;
  }

  button.onclick = ({ detail }) => {
    // The second half of a double click would stop what the first began.
    if (detail > 1) return;
    if (state === "idle") start();
    else stop();
  };
  document.addEventListener("microphone-wanted", stop, { signal: listening.signal });

  return {
    update(next, reporter) {
      [content, report] = [next, reporter];
      const { answer } = content;
      if (!take || answer?.take !== take.id) return draw();
      if (answer.isOver) {
        // Python refused it part way, and the piece that it refused must not linger.
        if (take.unsent.size) report(null);
        drop();
        return draw("idle");
      }
      if (answer.received > take.at) {
        [take.unsent, take.at] = [take.unsent.slice(answer.received - take.at), answer.received];
        resume(state === "sending" || take.unsent.size > PIECE_BYTES);
      }
      draw();
    },
    remove() {
      drop();
      listening.abort();
      root.remove();
      delete parent.microphone;
    },
  };
}

function release(stream) {
  for (const track of stream?.getTracks() ?? []) track.stop();
}
