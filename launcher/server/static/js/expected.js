// Expectations: the part of the state that each kind of command depends on. The daemon refuses a
// command as stale only if that part has changed, so two phones can enter different things at once.

import { entryOf } from "./store.js";

const mark = (name) => (state) => ({ marks: { [name]: state.marks[name] } });

export const sameGame = mark("game");
export const sameRound = mark("round");
export const sameUndo = mark("entry");
export const sameTurn = (state) => ({ ...mark("turn")(state), phase: state.phase });
export const sameFault = ({ fault, held }) => ({ fault, held });
export const sameChairs = (state) => ({ ...sameGame(state), chairs: state.chairs });

export const sameDeal = (state) => ({ ...sameRound(state), deal_to: state.deal_to });

export function samePress(state) {
  const { owes, fault, turn, facing } = state;
  return { ...sameTurn(state), owes, fault, ...(turn || owes ? {} : { facing }) };
}

/** A seat's button may also call or catch, and it does not matter where the Launcher faces. */
export function sameSeatPress(state) {
  const { owes, fault, catchable } = state;
  return { ...sameTurn(state), owes, fault, catchable };
}

/** Expects one player's entry in `hands`, `scores` or `entered` to be unchanged. */
export function sameEntry(state, field, name) {
  return { ...sameRound(state), [field]: { [name]: entryOf(state[field], name) } };
}

/**
 * Expects a player's card count to be unchanged, except during a throw, which changes it anyway.
 */
export function sameHand(state, name) {
  return state.busy ? sameRound(state) : sameEntry(state, "hands", name);
}

/**
 * Compares as the daemon does: an object matches if the keys given match, and any other value must
 * be equal.
 */
export function matchesState(expected, actual) {
  if (expected === null || typeof expected !== "object" || Array.isArray(expected)) {
    return JSON.stringify(expected) === JSON.stringify(actual);
  }
  const matches = ([key, part]) => matchesState(part, entryOf(actual, key));
  return actual !== null && Object.entries(expected).every(matches);
}
