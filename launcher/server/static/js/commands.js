// Sending commands: once each, now or never.

import { notify, store, update } from "./store.js";

// Longer than a double tap, and shorter than it takes to see a change and act on it.
const SETTLE_MS = 400;
const MOVED_ON = "Someone was quicker: look at the table again.";
const UNHEARD = "The Launcher did not answer. Check the table before you try again.";

const unanswered = new Set();
let unseen = null; // this phone's command, until the table shows it or refuses it
let movedByOthers = false;
let settleTimer;

/** Quote as the daemon's grammar reads it. */
function lineOf(words) {
  const special = /[\s"'\\#\u2018\u2019\u201c-\u201e]/g;
  return words.map((word) => String(word).replace(special, "\\$&") || '""').join(" ");
}

/** Take no taps for a moment: whatever is under the finger has just changed. */
export function settle(byOthers = false) {
  movedByOthers = byOthers;
  store.settling = true;
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => update({ settling: false }), SETTLE_MS);
}

/** A command was accepted, here or elsewhere: a finger on its way down was aiming at the old table. */
export function tableMoved() {
  if (!unseen) settle(true);
  unseen = null;
}

/** Whether a tap counts. The second of a double tap does not, whatever has come under it. */
export function takeTap() {
  if (store.link !== "live") {
    notify("Not connected: nothing was sent.");
  } else if (store.settling) {
    if (movedByOthers) notify(MOVED_ON);
  } else if (unseen) {
    notify("The last tap is still waiting for the Launcher.");
  } else {
    settle();
    return true;
  }
  return false;
}

/** A click handler that sends one command. */
export function tapSends(...words) {
  return () => takeTap() && send(words);
}

/** For a tap already taken. Resolves, once any throw is over, to the result if it was accepted. */
export async function send(words, seq = store.state.seq) {
  const mine = (unseen = {});
  update({ question: null, notice: null });
  const result = await post({ line: lineOf(words), seq });
  const stillToCome = result?.state.last && result.state.last.seq > store.state.seq;
  if (unseen === mine && !stillToCome) unseen = null;
  return result;
}

/** The simulator's switches are physical things: they do not care what the table has done. */
export function workSimulator(...words) {
  if (store.link === "live") post({ line: lineOf(["sim", ...words]) });
}

/** Nothing may arrive late, after the link comes back. */
export function abandonCommands() {
  unseen = null;
  for (const request of unanswered) request.abort();
}

async function post(command) {
  const request = new AbortController();
  unanswered.add(request);
  try {
    const response = await fetch("/api/command", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(command),
      signal: request.signal,
    });
    const result = await response.json();
    if (result.ok) return result;
    notify(result.error.code === "stale" ? MOVED_ON : result.error.message);
  } catch {
    if (!request.signal.aborted) notify(UNHEARD);
  } finally {
    unanswered.delete(request);
  }
  return null;
}
