// The Stop command. It is resent until the daemon answers, and an alarm is shown if that takes
// long.

import { newIdempotencyKey } from "./post.js";
import { update } from "./store.js";

const ALARM_AFTER_MS = 600;
const RESEND_MS = 300;
// A browser opens at most six connections to a host. Aborting an attempt closes its connection, so
// the next attempt can always open a new one.
const ATTEMPT_TIMEOUT_MS = 1400;
let attempts = null;

/** Sends `stop` with none of the usual checks, even when the phone seems to be offline. */
export function stop() {
  attempts?.abort();
  const { signal } = (attempts = new AbortController());
  // The daemon acts once on each key, so an attempt that arrives after Resume is ignored.
  const key = newIdempotencyKey();
  const attempt = async () => (await postStop(key)) && !signal.aborted && cancelStopRetries();
  const resending = setInterval(attempt, RESEND_MS);
  signal.onabort = () => clearInterval(resending);
  setTimeout(() => attempts && update({ stopUnanswered: true }), ALARM_AFTER_MS);
  attempt();
}

export function cancelStopRetries() {
  attempts?.abort();
  attempts = null;
  update({ stopUnanswered: false });
}

async function postStop(key) {
  const request = new AbortController();
  setTimeout(() => request.abort(), ATTEMPT_TIMEOUT_MS);
  try {
    const response = await fetch("/api/command", {
      method: "POST",
      headers: { "content-type": "application/json", "idempotency-key": key },
      body: JSON.stringify({ line: "stop" }),
      signal: request.signal,
    });
    return response.ok;
  } catch {
    return false;
  }
}
