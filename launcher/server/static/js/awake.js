// Keeping the screen on. Browsers allow that only over HTTPS or on localhost.

let lock = null;

export function keepAwake() {
  if (!navigator.wakeLock) return;
  // The lock is lost whenever the page is hidden, and Safari grants one only after a tap.
  document.addEventListener("visibilitychange", request);
  addEventListener("click", request);
  request();
}

async function request() {
  if (document.hidden || (lock && !lock.released)) return;
  lock = await navigator.wakeLock.request("screen").catch(() => null);
}
