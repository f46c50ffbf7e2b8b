// Sending commands: once each, now or never, and with what the tap took for granted.

import { notify, store, update } from "./store.js";
import { language, t } from "./words.js";

const ECHO_MS = 1000; // two people who enter the same move do it about this close together
const unanswered = new Map(); // by request: the line, and the table that it was sent from
const ownLines = new Set(); // sent from here, and not yet seen on the table
let othersMove = { at: -Infinity };

/** Quote as the daemon's grammar reads it. */
function lineOf(words) {
  const special = /[\s"'\\#\u2018\u2019\u201c-\u201e]/g;
  return words.map((word) => String(word).replace(special, "\\$&") || '""').join(" ");
}

/** The properties of a control that does something. `means` is for taps.js. */
export const does = (means, onclick) => ({ "data-means": means, onclick });

/** The same, for one that may make a move at a single tap. */
export const acts = (means, onclick) => ({ ...does(means, onclick), "data-acts": true });

/** The properties of a control that sends one command. */
export const sends = (words, expected) => acts(lineOf(words), () => send(words, expected));

/**
 * Resolves, once any throw is over, to the result if it was accepted. A refusal is shown as a
 * notice, unless `onRefusal` has a function under its code, which is then given the message.
 */
export async function send(words, expected, onRefusal) {
  const line = lineOf(words);
  const objection = objectionTo(line);
  if (objection) return notify(objection);
  ownLines.add(line);
  update({ question: null, notice: null });
  return post(line, expected, onRefusal);
}

/** The simulator's switches are physical things: they do not care what the table has done. */
export function worksSimulator(...words) {
  const line = lineOf(["sim", ...words]);
  return does(line, () => store.connection === "live" && post(line));
}

/** A command has been accepted, from this phone or from anywhere else. */
export function noteMove(line) {
  othersMove = { line, at: ownLines.delete(line) ? -Infinity : performance.now() };
}

/** Nothing may arrive late, after the connection comes back. */
export function abandonCommands() {
  for (const request of unanswered.keys()) request.abort();
}

function objectionTo(line) {
  if (store.connection !== "live") return t("page.tap.offline");
  const isSame = (sent) => sent.line === line && sent.seq === store.state.seq;
  if ([...unanswered.values()].some(isSame)) return t("page.tap.waiting");
  const isEcho = line === othersMove.line && performance.now() - othersMove.at < ECHO_MS;
  return isEcho && t("page.tap.moved-on");
}

async function post(line, expect, onRefusal = {}) {
  const request = new AbortController();
  unanswered.set(request, { line, seq: store.state.seq });
  try {
    const response = await fetch("/api/command", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ line, expect, lang: language(), plain: true }),
      signal: request.signal,
    });
    const result = await response.json();
    if (result.ok) return result;
    const { code, message } = result.error;
    ownLines.delete(line);
    if (Object.hasOwn(onRefusal, code)) onRefusal[code](message);
    else notify(code === "stale" ? t("page.tap.moved-on") : message, code);
  } catch {
    notify(t("page.tap.unanswered"));
  } finally {
    unanswered.delete(request);
  }
  return null;
}
