// The bottom bar, which is on every screen: Menu, Undo, the big button and Stop.

import { actionProps, moveProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameFault, sameHand, samePress, sameUndo } from "../expected.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { nameTag } from "../names.js";
import { ownSeat, seatInUse } from "../own-seat.js";
import { pendingPenalty, pressLabel } from "../phrases.js";
import { stop } from "../stop.js";
import { goTo, isHeld, nextPlayer, playersOf, store } from "../store.js";
import { needsTable, seatButton } from "../table/seat-panel.js";
import { askToConfirm } from "./questions.js";
import { handBeingScored } from "./scoring.js";

const NAME_EM = 7.5;
const SCREENS_WITH_RESUME = ["tv", "table", "setup"];

export function bar(state) {
  const stopAndShowTable = () => {
    stop();
    if (!SCREENS_WITH_RESUME.includes(store.screen)) goTo("");
  };
  const undo = actionProps(`undo ${state.marks.entry}`, () => sendUndo(state));
  const undoLabel = state.undo_text && t("page.bar.undoes", { what: state.undo_text });
  const homeLabel = ownSeat(state) ? t("page.sit.mine") : t("page.bar.table");
  // Table takes the place of Menu, so that a second tap there cannot land on the big button.
  return h(
    "nav.bar",
    { "aria-label": t("page.bar.title") },
    store.screen
      ? h("a.key.back", { href: "#" }, icon("table"), homeLabel)
      : h("a.key", { href: "#menu" }, icon("menu"), t("page.menu.title")),
    h(
      "button.key",
      { ...undo, disabled: !state.undo, title: undoLabel },
      icon("undo"),
      t("page.bar.undo"),
    ),
    ["", "table"].includes(store.screen) ? middleKey(state) : h("p.undoable", undoLabel),
    // With no wires to the toy, Stop could do nothing, so it is not shown.
    state.wiring !== "none" &&
      h(
        "button.key.stop",
        { onclick: stopAndShowTable, "data-urgent": true },
        icon("stop"),
        t("page.bar.stop"),
      ),
  );
}

/** Sends `undo`, and asks for confirmation if it would go back into a finished game. */
function sendUndo(state) {
  const expected = sameUndo(state);
  const confirm = (question) => {
    goTo(""); // Questions are shown in the dock.
    askToConfirm(question, expected, t("page.bar.undo-yes"), () =>
      send(["undo", "--yes"], expected),
    );
  };
  send(["undo"], expected, { confirm });
}

/** Draws the big button, or a link to the whole table if the seat's panel has the button. */
function middleKey(state) {
  const seat = seatInUse(state);
  if (!seat) return bigButton(state);
  if (needsTable(state)) return seatButton(state, seat);
  return h("a.button.whole-table", { href: "#table" }, t("page.sit.whole-table"));
}

function bigButton(state) {
  const press = bigButtonAction(state);
  const { label = t("page.bar.press"), player, words = ["press"], expected } = press || {};
  const ready = press && !state.busy;
  const onclick = () => ready && send(words, expected);
  return h(
    "button.big-button",
    { "aria-disabled": !ready, ...moveProps(`${label} ${player}`, onclick) },
    h("b", label),
    " ",
    player && nameTag(player, playersOf(state), NAME_EM),
  );
}

/** Describes what the big button would do now. It returns a falsy value if it would do nothing. */
function bigButtonAction(state) {
  if (isHeld(state)) {
    const [player] = Object.keys(state.held_for);
    const throws = state.fault !== "stopped" && !state.by_hand;
    return throws && { label: t("page.bar.throw"), player, expected: sameFault(state) };
  }
  if (state.fault) return null;
  const penalty = pendingPenalty(state);
  if (state.phase === "score" && !penalty) return pressWhileScoring(state);
  if (!state.can.press) return null;
  // After a draw, a press means that the drawn card was kept and the next player is pressing.
  const onTurn = state.phase === "drawn" ? nextPlayer(state) : state.turn;
  return {
    label: pressLabel(penalty),
    player: penalty?.player ?? onTurn ?? state.facing,
    expected: samePress(state),
  };
}

/** During scoring, a hit goes to the seat chosen on this phone, wherever the Launcher faces. */
function pressWhileScoring(state) {
  const player = handBeingScored(state);
  if (!state.can.hit.includes(player)) return null;
  return { player, words: ["press", "--by", player], expected: sameHand(state, player) };
}
