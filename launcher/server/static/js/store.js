// All that the views are drawn from.

export const store = {
  state: null, // the daemon's, never edited here
  books: [], // every game and edition
  connection: "connecting", // or "live", "offline", "locked-out"
  connections: 0, // how many have been made: what was fetched on an earlier one may be out of date
  screen: "",
  question: null, // what the dock is asking before a command can be sent
  notice: null, // `{text, code}`, with the code of a refusal
  shout: null,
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

export function bookOf({ game, edition }, books = store.books) {
  return books.find((book) => book.game === game && book.edition === edition);
}

/** `record[name]`, for a player who may be called "constructor". */
export function entryOf(record, name) {
  return Object.hasOwn(record, name) ? record[name] : null;
}

export function playersOf(state) {
  return state.seats.map((seat) => seat.name);
}

export function colorOf(state, name) {
  return state.seats.find((seat) => seat.name === name)?.color;
}

export function nextPlayer(state) {
  const players = playersOf(state);
  const step = state.direction === "left" ? 1 : -1;
  return players.at((players.indexOf(state.turn) + step) % players.length);
}

/** The latest command's event of this type, if it had one. */
export function lastEvent({ last }, type) {
  return last?.events.findLast((event) => event.type === type);
}

/** The cards that each player has got from the latest command, with 0 for a hit that threw none. */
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

/** Whether a throw waits on a fault. One that waits to be turned by hand may be of no cards. */
export function isHeld({ held, fault_is_play }) {
  return held > 0 || fault_is_play;
}

/** Whether the number of cards in each hand is known. */
export const countsHands = (state, book) => book.refereed && state.counted;

/** Whether `deal` works: by throwing, or by telling people what to take. */
export const canDeal = (state) => state.wiring !== "button";
