// The store holds everything that the views are drawn from. This file also has helpers for reading
// the daemon's state.

export const store = {
  state: null, // This is the daemon's state. The page never edits it.
  books: [], // There is one rulebook, or `book`, for each edition of each game.
  connection: "connecting", // It can also be "live", "offline" or "locked-out".
  connections: 0, // This counts connections, so that screens can fetch again after each.
  screen: "",
  question: null, // This is what the dock asks before it can send a command.
  notice: null, // This is `{text, code}`. Only a refusal has a `code`.
  headline: null, // This is the text shown briefly over the table.
  announcement: null, // This is the latest thing that the camera or the table announced.
  stopUnanswered: false,
  tableSize: { width: 0, height: 0 },
};

const NOTICE_MS = 6000;
let redraw = () => {};
let noticeTimer;

export function onUpdate(draw) {
  redraw = draw;
}

export function update(changes = {}) {
  Object.assign(store, changes);
  redraw();
}

export function notify(text, code) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: null }), NOTICE_MS);
  update({ notice: { text, code } });
}

export function goTo(screen) {
  location.hash = screen;
}

export function bookOf({ game, edition }) {
  return store.books.find((book) => book.game === game && book.edition === edition);
}

/** Returns the rulebook of each game's first edition. */
export const firstEditions = () =>
  store.books.filter((book) => book === store.books.find(({ game }) => game === book.game));

/** Returns `record[name]` or null. It is safe for a player called "constructor". */
export function entryOf(record, name) {
  return Object.hasOwn(record, name) ? record[name] : null;
}

export function playersOf(state) {
  return state.seats.map((seat) => seat.name);
}

export const hasLeft = (state, name) => Object.hasOwn(state.absent, name);

export function colorOf(state, name) {
  return state.seats.find((seat) => seat.name === name)?.color;
}

export function nextPlayer(state) {
  const players = playersOf(state);
  const step = state.direction === "left" ? 1 : -1;
  return players.at((players.indexOf(state.turn) + step) % players.length);
}

/** Returns the latest command's event of this type, if it had one. */
export function lastEvent({ last }, type) {
  return last?.events.findLast((event) => event.type === type);
}

/**
 * Maps players to the cards that the latest command gave them, with 0 for a hit that threw none.
 */
export function cardsReceived({ last, exact }) {
  const received = new Map();
  for (const { do: verb, player, cards, estimate } of last?.did ?? []) {
    const isAGuess = estimate && !exact;
    if (["hit", "throw", "draw"].includes(verb) && !isAGuess) {
      received.set(player, (received.get(player) ?? 0) + cards);
    }
  }
  return received;
}

/**
 * Whether a throw is waiting for a fault to clear. A throw that waits for somebody to turn the
 * Launcher by hand counts even if it has no cards.
 */
export function isHeld({ held, fault_is_play }) {
  return held > 0 || fault_is_play;
}

/** Whether the number of cards in each hand is known. */
export const countsHands = (state, book) => book.refereed && state.counted;

/** Whether this build can deal, either by throwing or by telling people what to take. */
export const canDeal = (state) => state.wiring !== "button";
