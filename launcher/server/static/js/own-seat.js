// The seat that this phone holds. The phone remembers who sits there, and tells the table whenever
// the table has forgotten, as it does after a restart.

import { sendQuietly } from "./commands.js";
import { isSameName } from "./names.js";
import { alertPlayer } from "./sounds.js";
import { loadSetting, saveSetting } from "./storage.js";
import { goTo, store, update } from "./store.js";

const STORAGE_KEY = "seat";
let wasOnTurn = false;

/** Returns this phone's entry in `state.seats`. There is none while its player is not playing. */
export function ownSeat({ seats, marks }) {
  const saved = loadSetting(STORAGE_KEY, null);
  if (!saved) return undefined;
  // An id outlasts a rename, but a new game knows people only by their names.
  const withId = seats.find(({ id }) => id === saved.id);
  const withName = seats.find(({ name }) => isSameName(name, saved.name));
  return saved.game === marks.game ? withId : (withName ?? withId);
}

/** Returns the seat whose own controls this phone shows now, in place of the whole table's. */
export function seatInUse(state) {
  const isInPlay = !state.paused && !["start", "score", "over"].includes(state.phase);
  return store.screen === "" && isInPlay ? ownSeat(state) : undefined;
}

/** Whether the game is waiting for this player, to play or to take a penalty. */
export const isOnTurn = (state, name) => name === (state.owes?.player ?? state.turn);

export function takeSeat(seat) {
  if (ownSeat(store.state)?.id !== seat.id) leaveSeat();
  keepSeat(store.state, seat);
  wasOnTurn = isOnTurn(store.state, seat.name);
  goTo("");
}

export function leaveSeat() {
  const seat = ownSeat(store.state);
  saveSetting(STORAGE_KEY, null);
  if (seat) sendQuietly(["phone", seat.name, "--off"]);
  update();
}

/** Call this with each state. It keeps the seat, and alerts its player when their turn comes. */
export function followSeat(state) {
  const seat = ownSeat(state);
  if (seat) keepSeat(state, seat);
  const onTurn = Boolean(seat) && isOnTurn(state, seat.name);
  if (onTurn && !wasOnTurn) alertPlayer();
  wasOnTurn = onTurn;
}

function keepSeat(state, { id, name, phone }) {
  saveSetting(STORAGE_KEY, { id, name, game: state.marks.game });
  if (!phone) sendQuietly(["phone", name]);
}
