// The TV view speaking. The daemon chooses the lines, and each says when it is due, when it is
// stale and which others it ends: see `Line` in launcher/voice/lines.py.

import { recall, remember } from "./prefs.js";
import { store } from "./store.js";
import { language } from "./words.js";

let waiting = [];
let saying = null; // with its utterance, whose events are lost if nothing refers to it
let alarm;

export const canSpeak = () => "speechSynthesis" in window;
export const tvSpeaks = () => canSpeak() && recall("tv-speaks", false);
export const letTvSpeak = (speaks) => remember("tv-speaks", speaks);

export function speakLines(lines) {
  for (const line of lines) {
    if (line.topic === "refusal" && line.text === saying?.text) continue; // a mashed button
    waiting = waiting.filter(({ topic }) => !line.drops.includes(topic));
    if (line.cuts.includes(saying?.topic)) cutOff();
    if (line.text) waiting.push({ ...line, dueAt: Date.now() + 1000 * line.delay_s });
  }
  sayNext();
}

export function stopSpeaking() {
  waiting = [];
  if (saying) cutOff();
}

function cutOff() {
  saying = null;
  speechSynthesis.cancel();
}

function sayNext() {
  clearTimeout(alarm);
  const now = Date.now();
  waiting = waiting.filter(({ dueAt, keeps_s }) => now < dueAt + 1000 * keeps_s);
  waiting.sort((one, other) => other.urgent - one.urgent || one.dueAt - other.dueAt);
  if (saying || !waiting.length) return;
  if (waiting[0].dueAt > now) alarm = setTimeout(sayNext, waiting[0].dueAt - now);
  else if (store.screen === "tv") say(waiting.shift());
  else waiting = waiting.filter(({ dueAt }) => dueAt > now);
}

function say(line) {
  const utterance = new SpeechSynthesisUtterance(line.text);
  utterance.lang = language();
  utterance.volume = store.state.sound.volume / 100;
  utterance.onend = utterance.onerror = () => {
    if (saying?.utterance !== utterance) return;
    saying = null;
    sayNext();
  };
  saying = { ...line, utterance };
  speechSynthesis.speak(utterance);
}
