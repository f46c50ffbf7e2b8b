// Sends commands to the daemon. A command is never kept for later, and it carries the state that
// the player saw (see expected.js), so that the daemon can refuse it if the game has changed.

import { language, t } from "./messages.js";
import { postJson } from "./post.js";
import { notify, store, update } from "./store.js";

// If another phone sent the same command this recently, two people probably entered the same move.
const DUPLICATE_WINDOW_MS = 1000;
// This maps each unanswered request to its command line and the state's `seq` when it was sent.
const pendingRequests = new Map();
// These commands were sent from this phone, and have not appeared in the state yet.
const ownCommands = new Set();
let lastOtherCommand = { at: -Infinity };

/** Joins words into a command line, escaped in the way that the daemon's parser expects. */
function commandLine(words) {
  const special = /[\s"'\\#\u2018\u2019\u201c-\u201e]/g;
  return words.map((word) => String(word).replace(special, "\\$&") || '""').join(" ");
}

/** Returns the properties of a control. `meaning` lets taps.js see when the control has changed. */
export const actionProps = (meaning, onclick) => ({ "data-meaning": meaning, onclick });

/** Returns the properties of a control that can make a game move with a single tap. */
export const moveProps = (meaning, onclick) => ({
  ...actionProps(meaning, onclick),
  "data-is-move": true,
});

/** Returns the properties of a control that sends one command. */
export const commandProps = (words, expected) =>
  moveProps(commandLine(words), () => send(words, expected));

/**
 * Sends a command. If it is accepted, this resolves to the result once any throw has finished. A
 * refusal is shown as a notice, unless `onRefusal` maps its code to a function, which then gets the
 * message.
 */
export async function send(words, expected, onRefusal) {
  const line = commandLine(words);
  const reason = reasonNotToSend(line);
  if (reason) return notify(reason);
  ownCommands.add(line);
  update({ question: null, notice: null });
  return post(line, expected, onRefusal);
}

/** Sends a command that is not a move in the game, and ignores any failure. */
export function sendQuietly(words) {
  postJson("/api/command", { line: commandLine(words) }).catch(() => null);
}

/**
 * Returns the properties of a simulator control. These stand for physical switches, so they skip
 * the checks for duplicate and outdated commands.
 */
export function simulatorProps(...words) {
  const line = commandLine(["sim", ...words]);
  return actionProps(line, () => store.connection === "live" && post(line));
}

/**
 * Records a command that the daemon accepted, whether it came from this phone or from elsewhere.
 */
export function noteAcceptedCommand(line) {
  lastOtherCommand = { line, at: ownCommands.delete(line) ? -Infinity : performance.now() };
}

/** Aborts every unanswered command, so that none arrives late when the connection returns. */
export function abortPendingCommands() {
  for (const request of pendingRequests.keys()) request.abort();
}

function reasonNotToSend(line) {
  if (store.connection !== "live") return t("page.tap.offline");
  const isSame = (sent) => sent.line === line && sent.seq === store.state.seq;
  if ([...pendingRequests.values()].some(isSame)) return t("page.tap.waiting");
  const isDuplicate =
    line === lastOtherCommand.line && performance.now() - lastOtherCommand.at < DUPLICATE_WINDOW_MS;
  return isDuplicate && t("page.tap.moved-on");
}

async function post(line, expect, onRefusal = {}) {
  const request = new AbortController();
  pendingRequests.set(request, { line, seq: store.state.seq });
  try {
    const body = { line, expect, lang: language(), plain: true };
    const result = await postJson("/api/command", body, request.signal);
    if (result.ok) return result;
    const { code, message } = result.error;
    ownCommands.delete(line);
    if (Object.hasOwn(onRefusal, code)) onRefusal[code](message);
    else notify(code === "stale" ? t("page.tap.moved-on") : message, code);
  } catch {
    notify(t("page.tap.unanswered"));
  } finally {
    pendingRequests.delete(request);
  }
  return null;
}
