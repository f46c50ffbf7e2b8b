// All that the views are drawn from.

export const store = {
  state: null, // the daemon's, never edited here
  books: [], // every game and edition
  link: "connecting", // or "live", "offline", "locked-out"
  screen: "",
  question: null, // what the dock is asking before a command can be sent
  notice: null,
  shout: null,
  stopUnanswered: false,
  settling: false,
  tableSize: { width: 0, height: 0 },
};

const NOTICE_MS = 5000;
let redraw = () => {};
let noticeTimer;

export function onUpdate(draw) {
  redraw = draw;
}

export function update(changes = {}) {
  Object.assign(store, changes);
  redraw();
}

export function notify(notice) {
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update({ notice: null }), NOTICE_MS);
  update({ notice });
}

export function goTo(screen) {
  location.hash = screen;
}

export function bookOf({ game, edition }) {
  return store.books.find((book) => book.game === game && book.edition === edition);
}

export function playersOf(state) {
  return state.seats.map((seat) => seat.name);
}

export function nextPlayer(state) {
  const players = playersOf(state);
  const step = state.direction === "left" ? 1 : -1;
  return players.at((players.indexOf(state.turn) + step) % players.length);
}

/** The first word of the command that was last accepted, from whichever phone or button. */
export function lastVerb(state) {
  return state.last?.line.split(" ")[0].toLowerCase();
}

/** Whether a throw waits on a fault. One that waits to be turned by hand may be of no cards. */
export function isHeld({ held, fault }) {
  return held > 0 || fault === "needs-turning";
}
