// The bottom bar, on every screen: the menu, Undo, the big button and Stop.

import { acts, does, send } from "../commands.js";
import { h } from "../dom.js";
import { sameFault, sameHand, samePress, sameUndo } from "../expected.js";
import { icon } from "../icons.js";
import { nameTag } from "../names.js";
import { debtOf } from "../phrases.js";
import { stop } from "../stop.js";
import { goTo, isHeld, nextPlayer, playersOf, store } from "../store.js";
import { t } from "../words.js";
import { askToConfirm } from "./questions.js";
import { handBeingScored } from "./scoring.js";

const NAME_EM = 7.5;

export function bar(state) {
  const stopAndShow = () => {
    stop();
    if (store.screen !== "tv") goTo(""); // where Resume is
  };
  const undo = does(`undo ${state.marks.entry}`, () => sendUndo(state));
  const undoes = state.undo_text && t("page.bar.undoes", { what: state.undo_text });
  // The way back is where Menu was: the big button must not come up under that finger.
  return h(
    "nav.bar",
    { "aria-label": t("page.bar.title") },
    store.screen
      ? h("a.key.back", { href: "#" }, icon("table"), t("page.bar.table"))
      : h("a.key", { href: "#menu" }, icon("menu"), t("page.menu.title")),
    h(
      "button.key",
      { ...undo, disabled: !state.undo, title: undoes },
      icon("undo"),
      t("page.bar.undo"),
    ),
    store.screen ? h("p.undoable", null, undoes) : bigButton(state),
    // With no wires it could stop nothing, so nobody must reach for it.
    state.wiring !== "none" &&
      h(
        "button.key.stop",
        { onclick: stopAndShow, "data-urgent": true },
        icon("stop"),
        t("page.bar.stop"),
      ),
  );
}

/** The daemon asks before an undo that would go back into a finished game. */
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

function bigButton(state) {
  const press = pressOf(state);
  const { label = t("page.bar.press"), player, words = ["press"], expected } = press || {};
  const ready = press && !state.busy;
  const onclick = () => ready && send(words, expected);
  return h(
    "button.big-button",
    { "aria-disabled": !ready, ...acts(`${label} ${player}`, onclick) },
    h("b", null, label),
    " ",
    player && nameTag(player, playersOf(state), NAME_EM),
  );
}

/** What the big button would do now, if anything. */
function pressOf(state) {
  if (isHeld(state)) {
    const [player] = Object.keys(state.held_for);
    const throws = state.fault !== "stopped" && !state.by_hand;
    return throws && { label: t("page.bar.throw"), player, expected: sameFault(state) };
  }
  if (state.fault) return null;
  const debt = debtOf(state);
  if (state.phase === "score" && !debt) return pressWhileScoring(state);
  if (!state.can.press) return null;
  // After a draw, a press says that the card was kept, and is the next player's.
  const onTurn = state.phase === "drawn" ? nextPlayer(state) : state.turn;
  return {
    label: debt && debt.unit !== "hits" ? t("page.bar.take", { debt: debt.words }) : undefined,
    player: debt?.player ?? onTurn ?? state.facing,
    expected: samePress(state),
  };
}

/** A late hit goes to the seat that this phone shows as chosen, whoever the Launcher faces. */
function pressWhileScoring(state) {
  const player = handBeingScored(state);
  if (!state.can.hit.includes(player)) return null;
  return { player, words: ["press", "--by", player], expected: sameHand(state, player) };
}
