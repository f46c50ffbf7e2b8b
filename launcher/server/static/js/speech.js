// Speech with the browser's own voice. The daemon chooses the lines. Each says when it is due, how
// long it stays relevant, and which lines it drops or interrupts, just as for `launcher voice`.

import { language } from "./messages.js";
import { loadSetting, saveSetting } from "./storage.js";
import { store, update } from "./store.js";

const STORAGE_KEY = "tv-speaks";
let queue = [];
// This is the line being spoken. It holds its utterance, whose events would otherwise be lost to
// garbage collection.
let current = null;
let timer;
let isUnlocked = false; // Whether the browser is known to allow speech.

export const canSpeak = () => "speechSynthesis" in window;
export const speaksHere = () => canSpeak() && loadSetting(STORAGE_KEY, false);
export const setSpeaksHere = (speaks) => saveSetting(STORAGE_KEY, speaks);
export const speechNeedsTap = () => speaksHere() && !isUnlocked;

/** Call this inside a tap. iOS ignores all speech until some has been started in one. */
export function unlockSpeech() {
  if (!speechNeedsTap()) return;
  if (current) interrupt(); // An ignored line never ends, and would hold up the others.
  speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  noteUnlocked();
  sayNext();
}

function noteUnlocked() {
  if (isUnlocked) return;
  isUnlocked = true;
  update();
}

export function speakLines(lines) {
  for (const line of lines) {
    if (line.topic === "refusal" && line.text === current?.text) continue; // A button was mashed.
    queue = queue.filter(({ topic }) => !line.drops.includes(topic));
    if (line.cuts.includes(current?.topic)) interrupt();
    if (line.text) queue.push({ ...line, dueAt: Date.now() + 1000 * line.delay_s });
  }
  sayNext();
}

export function stopSpeaking() {
  queue = [];
  if (current) interrupt();
}

function interrupt() {
  current = null;
  speechSynthesis.cancel();
}

function sayNext() {
  clearTimeout(timer);
  const now = Date.now();
  queue = queue.filter(({ dueAt, keeps_s }) => now < dueAt + 1000 * keeps_s);
  queue.sort((one, other) => other.urgent - one.urgent || one.dueAt - other.dueAt);
  if (current || !queue.length) return;
  if (queue[0].dueAt > now) timer = setTimeout(sayNext, queue[0].dueAt - now);
  else say(queue.shift());
}

function say(line) {
  const utterance = new SpeechSynthesisUtterance(line.text);
  utterance.lang = language();
  utterance.volume = store.state.sound.volume / 100;
  utterance.onstart = noteUnlocked; // Some browsers need no tap.
  utterance.onend = utterance.onerror = () => {
    if (current?.utterance !== utterance) return;
    current = null;
    sayNext();
  };
  current = { ...line, utterance };
  speechSynthesis.speak(utterance);
}
