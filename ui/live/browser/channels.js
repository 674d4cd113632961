// A main slider announces its value on a channel, and its charts and readouts show that value's frame.
const values = new Map();
const followers = new Set();
let latest;

export function announce(channel, value) {
  if (values.get(channel) === value) return;
  values.set(channel, value);
  latest = channel;
  for (const follower of followers) follower(channel);
}

export function forget(channel) {
  values.delete(channel);
}

export function follow(follower) {
  followers.add(follower);
  return () => followers.delete(follower);
}

// The slider's value if Python has sent a frame for it, and otherwise the one that Python last drew.
export function shownValue({ channel, frames, current }) {
  const value = values.get(channel);
  return frames && Object.hasOwn(frames, value) ? value : current;
}

// Content can `also` follow other sliders, with frames for each that hold the rest still.
const sweeps = (content) => (content ? [content, ...(content.also ?? [])] : []);

export const isOn = (channel, content) => sweeps(content).some((sweep) => sweep.channel === channel);

// The frame of the slider that has moved since Python drew: the latest, if several have.
export function shownFrame(content) {
  const moved = sweeps(content).filter((sweep) => shownValue(sweep) !== sweep.current);
  const sweep = moved.find(({ channel }) => channel === latest) ?? moved[0] ?? content;
  return sweep.frames?.[shownValue(sweep)];
}
