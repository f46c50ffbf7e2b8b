// Posts JSON to the daemon, and sends it again if the connection breaks.
//
// The daemon closes idle connections. Safari may still use one, and then reports a failure instead
// of retrying. The page cannot tell whether such a request arrived, so every attempt carries the
// same key, and the daemon runs a command only once for each key.

// A browser keeps up to six connections to a host, and all of them may have been closed.
const MAX_ATTEMPTS = 7;

export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Resolves to the daemon's answer, which may be a refusal. It rejects if there is no answer. */
export async function postJson(address, body, signal) {
  const request = {
    method: "POST",
    headers: { "content-type": "application/json", "idempotency-key": newIdempotencyKey() },
    body: JSON.stringify(body),
    signal,
  };
  // There is no pause between attempts, so a tap cannot take effect long after it was made.
  for (let attempt = 1; ; attempt++) {
    try {
      return await (await fetch(address, request)).json();
    } catch (error) {
      const isConnectionFailure = error instanceof TypeError;
      if (!isConnectionFailure || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}
