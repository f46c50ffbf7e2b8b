// Keeps the screen switched on. Browsers allow this only over HTTPS or on localhost.

let wakeLock = null;

export const mayFallAsleep = () => !wakeLock || wakeLock.released;

export function keepAwake() {
  if (!navigator.wakeLock) return;
  // The lock is lost whenever the page is hidden, and Safari grants one only after a tap.
  document.addEventListener("visibilitychange", requestWakeLock);
  addEventListener("click", requestWakeLock);
  requestWakeLock();
}

async function requestWakeLock() {
  if (document.hidden || !mayFallAsleep()) return;
  wakeLock = await navigator.wakeLock.request("screen").catch(() => null);
}
