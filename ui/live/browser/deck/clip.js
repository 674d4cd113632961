// A button that plays a clip. The browser's own player would keep a clicker's keys to itself.
export function clip(root) {
  root.innerHTML = `<button></button><progress value="0" aria-hidden="true"></progress><audio></audio>`;
  const [button, progress, audio] = root.children;
  let title;

  function show() {
    button.textContent = audio.paused ? "Listen" : "Stop";
    button.className = audio.paused ? "play" : "play playing";
    button.setAttribute("aria-label", `${button.textContent}: ${title}`);
  }

  button.onclick = () => {
    const wasPaused = audio.paused;
    for (const each of document.querySelectorAll(".live-clip audio")) each.pause();
    audio.currentTime = 0;
    // Stopping before the sound has begun rejects the promise.
    if (wasPaused) audio.play().catch(show);
  };
  audio.onplay = audio.onpause = show;
  audio.ontimeupdate = () => Object.assign(progress, { max: audio.duration || 1, value: audio.currentTime });
  return {
    update(content) {
      const source = `data:audio/mpeg;base64,${content.mp3}`;
      if (audio.src !== source) audio.src = source;
      title = content.title;
      show();
    },
    remove: () => audio.pause(),
  };
}
