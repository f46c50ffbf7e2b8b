// What the camera says of itself, asked for only while its screen is up.

import { get } from "./connection.js";
import { notify, store, update } from "./store.js";
import { rememberLayout } from "./taps.js";
import { language, t } from "./words.js";

const LOOK_EVERY_MS = 200;
const RETRY_MS = 1000;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let isLooking = false;
let deckIsOf = null; // what the deck in hand was fetched for

/** `view` and `deck` are the API's answers, or null. `book` is the one whose deck is wanted. */
export const camera = { view: null, deck: null, book: null };

async function ask(path, query) {
  const response = await fetch(`${path}?${new URLSearchParams({ ...query, lang: language() })}`);
  return response.json();
}

/** One request at a time, so that Stop never waits for a connection. */
export async function keepLooking() {
  if (isLooking) return;
  isLooking = true;
  await pause(0);
  while (store.screen === "camera") {
    const isWatched = store.connection === "live" && !document.hidden;
    const news = isWatched ? await look().catch(() => null) : null;
    rememberLayout();
    Object.assign(camera, news ?? { view: null });
    update();
    await pause(news || !isWatched ? LOOK_EVERY_MS : RETRY_MS);
  }
  Object.assign(camera, { view: null, deck: null });
  [isLooking, deckIsOf] = [false, null];
}

async function look() {
  const view = await get("/api/camera/view");
  if (!camera.book || view.teaching) {
    deckIsOf = null;
    return { view, deck: null };
  }
  const { game, edition } = camera.book;
  const wanted = JSON.stringify([game, edition, view.health, store.connections]);
  if (wanted === deckIsOf) return { view };
  const deck = await ask("/api/camera/deck", { game, edition });
  deckIsOf = deck.ok ? wanted : null;
  return { view, deck: { ...deck, game, edition } };
}

export async function order({ game, edition }, what) {
  try {
    const body = JSON.stringify({ game, edition, ...what });
    const response = await fetch(`/api/camera/teach?lang=${language()}`, { method: "POST", body });
    const answer = await response.json();
    if (!answer.ok) notify(answer.error.message);
  } catch {
    notify(t("page.camera.unanswered"));
  }
  deckIsOf = null;
}
