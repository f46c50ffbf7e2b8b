// Stop: sent until the daemon answers, with an alarm for as long as it has not.

import { update } from "./store.js";

const ALARM_AFTER_MS = 600;
const RESEND_MS = 300;
// A browser keeps six connections to a host. Giving up on a try closes its one, so there is always
// room for the next try to open a new one.
const TRY_MS = 1400;
let tries = null;

/** Never held back and never stale, and tried even when the phone seems to be offline. */
export function stop() {
  tries?.abort();
  const { signal } = (tries = new AbortController());
  // The daemon acts once on each key, so a try that arrives after Resume stops nothing.
  const key = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const tryOnce = async () => (await isAnswered(key)) && !signal.aborted && endStopping();
  const resending = setInterval(tryOnce, RESEND_MS);
  signal.onabort = () => clearInterval(resending);
  setTimeout(() => tries && update({ stopUnanswered: true }), ALARM_AFTER_MS);
  tryOnce();
}

export function endStopping() {
  tries?.abort();
  tries = null;
  update({ stopUnanswered: false });
}

async function isAnswered(key) {
  const request = new AbortController();
  setTimeout(() => request.abort(), TRY_MS);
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
