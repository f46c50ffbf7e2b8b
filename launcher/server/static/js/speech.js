// Speech in the TV view. The daemon chooses the lines. Each line says when it is due, how long it
// stays relevant, and which other lines it drops or interrupts, just as for `launcher voice`.

import { language } from "./messages.js";
import { loadSetting, saveSetting } from "./storage.js";
import { store } from "./store.js";

let queue = [];
// This is the line being spoken. It holds its utterance, whose events would otherwise be lost to
// garbage collection.
let current = null;
let timer;

export const canSpeak = () => "speechSynthesis" in window;
export const tvSpeaks = () => canSpeak() && loadSetting("tv-speaks", false);
export const setTvSpeaks = (speaks) => saveSetting("tv-speaks", speaks);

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
  else if (store.screen === "tv") say(queue.shift());
  else queue = queue.filter(({ dueAt }) => dueAt > now);
}

function say(line) {
  const utterance = new SpeechSynthesisUtterance(line.text);
  utterance.lang = language();
  utterance.volume = store.state.sound.volume / 100;
  utterance.onend = utterance.onerror = () => {
    if (current?.utterance !== utterance) return;
    current = null;
    sayNext();
  };
  current = { ...line, utterance };
  speechSynthesis.speak(utterance);
}
