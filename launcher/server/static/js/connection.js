// The connection to the daemon. It loads the message catalogue and the rulebooks, and then follows
// the stream of events and states.

import { language, useCatalogue, wantedLanguages } from "./messages.js";
import { addPackageColors } from "./package-colors.js";
import { speakLines, speaksHere, stopSpeaking } from "./speech.js";
import { store, update } from "./store.js";

const SILENCE_TIMEOUT_MS = 25_000; // The daemon sends a keep-alive event every 10 s.
const RETRY_MS = { offline: 1000, "locked-out": 3000 };
let attempt = new AbortController();
let timer;
let listeners;
let loadedHouseRules; // These are the house rules that `store.books` was loaded with.

async function getJson(address, signal) {
  const response = await fetch(address, { signal });
  if (!response.ok) throw Object.assign(new Error(address), { status: response.status });
  return response.json();
}

export function apiUrl(path, query) {
  return `${path}?${new URLSearchParams({ ...query, lang: language(), plain: 1 })}`;
}

export const get = (path, query, signal) => getJson(apiUrl(path, query), signal);

export function stayConnected({ onState, onEvent }) {
  listeners = { onState, onEvent };
  // A phone that slept cannot trust its socket, and a hidden tab should not hold one of the few
  // connections that a browser allows to each host.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return connect();
    disconnect();
    update({ connection: "connecting" });
  });
  addEventListener("online", connect);
  addEventListener("languagechange", connect);
  addEventListener("offline", () => retryLater("offline"));
  connect();
}

function disconnect() {
  clearTimeout(timer);
  attempt.abort();
  stopSpeaking();
}

function retryLater(connection) {
  disconnect();
  update({ connection });
  timer = setTimeout(connect, RETRY_MS[connection]);
}

function restartSilenceTimer() {
  clearTimeout(timer);
  timer = setTimeout(() => retryLater("offline"), SILENCE_TIMEOUT_MS);
}

/**
 * Connects, or reconnects. Ordinary requests come first, because `EventSource` does not report why
 * it was refused.
 */
export async function connect() {
  disconnect();
  const { signal } = (attempt = new AbortController());
  restartSilenceTimer();
  try {
    const wanted = new URLSearchParams({ lang: wantedLanguages() });
    useCatalogue(await getJson(`/api/words?${wanted}`, signal));
    await loadBooks(store.state?.house ?? [], signal);
    addPackageColors(store.books);
  } catch (error) {
    if (!signal.aborted) retryLater(error.status === 401 ? "locked-out" : "offline");
    return;
  }
  if (!signal.aborted) listen(signal);
}

async function loadBooks(house, signal) {
  store.books = (await get("/api/rules", house.length ? { house } : {}, signal)).games;
  loadedHouseRules = String(house);
}

/**
 * Wraps `show` so that a state is shown only once the rulebooks for its house rules have loaded.
 * House rules change what cards are called and what must be asked about them.
 */
function afterLoadingBooks(show, signal) {
  let waiting = null;
  return async (state) => {
    const isLoading = waiting !== null;
    waiting = state;
    if (isLoading) return;
    try {
      while (String(waiting.house) !== loadedHouseRules) await loadBooks(waiting.house, signal);
    } catch {
      if (!signal.aborted) retryLater("offline");
      return;
    }
    const latest = waiting;
    waiting = null;
    show(latest);
  };
}

/**
 * Opens the event stream. Earlier events are skipped, because the state already includes them and
 * it is too late to play their sounds.
 */
function listen(signal) {
  const wanted = { after: "now", state: 1, lines: speaksHere() };
  const source = new EventSource(apiUrl("/api/events", wanted));
  const on = (name, handle) =>
    source.addEventListener(name, ({ data }) => {
      restartSilenceTimer();
      handle?.(JSON.parse(data));
    });
  const count = () => store.connections++;
  source.addEventListener("state", count, { once: true });
  on("state", afterLoadingBooks(listeners.onState, signal));
  on("message", listeners.onEvent);
  on("lines", speakLines);
  on("alive");
  source.onerror = () => retryLater("offline");
  signal.onabort = () => source.close();
}
