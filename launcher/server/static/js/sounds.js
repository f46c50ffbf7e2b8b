// Sound effects. Each is a list of synthesised notes: [hertz, start in seconds, length in seconds].

import { loadSetting, saveSetting } from "./storage.js";

const TUNES = {
  play: [[520, 0, 0.07]],
  card: [
    [900, 0, 0.03],
    [1300, 0.02, 0.03],
  ],
  miss: [
    [660, 0, 0.09],
    [880, 0.09, 0.16],
  ],
  shout: [
    [523, 0, 0.1],
    [659, 0.1, 0.1],
    [784, 0.2, 0.22],
  ],
  roll: [0, 0.08, 0.18, 0.3, 0.46, 0.68].map((start) => [320 - 150 * start, start, 0.04]),
  fault: [
    [220, 0, 0.2],
    [165, 0.22, 0.35],
  ],
  turn: [
    [784, 0.15, 0.12],
    [1175, 0.3, 0.35],
  ],
  win: [523, 659, 784, 1047, 784, 1047].map((hertz, note) => [hertz, note * 0.14, 0.25]),
};
const TUNE_OF_EVENT = {
  started: "play",
  played: "play",
  "card-landed": "card",
  rolled: "roll",
  called: "shout",
  caught: "shout",
  drank: "shout",
  "went-out": "shout",
  scored: "shout",
  tied: "shout",
  fault: "fault",
  won: "win",
};
const VIBRATION_MS = [150, 80, 150]; // These are on, off and on.
let audio;

export const isMuted = () => loadSetting("muted", false);
export const toggleMuted = () => saveSetting("muted", !isMuted());

/** Browsers allow sound only after a tap. */
export function enableSound() {
  if (isMuted() || !window.AudioContext) return;
  audio ??= new AudioContext();
  audio.resume();
}

function tuneOf({ type, cards, fault }) {
  if (type === "thrown") return cards === 0 && "miss";
  return fault !== "needs-turning" && TUNE_OF_EVENT[type];
}

export const playSoundOf = (event) => playTune(tuneOf(event));

/** Tells this phone's player that it is their turn. No browser on an iPhone can vibrate. */
export function alertPlayer() {
  playTune("turn");
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(VIBRATION_MS);
}

function playTune(name) {
  if (!name || !audio || isMuted()) return;
  for (const [frequency, start, length] of TUNES[name]) {
    const at = audio.currentTime + start;
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.18, at);
    volume.gain.exponentialRampToValueAtTime(0.001, at + length);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + length);
  }
}
