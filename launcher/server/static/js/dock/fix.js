// Corrects the game after a card that was not entered. Players either say who played it, so that it
// takes effect now, or only set the top card and the turn.

import { everyCard } from "../cards.js";
import { actionProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameTurn } from "../expected.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { bookOf, goTo, playersOf, update } from "../store.js";
import { cardPicker, playMissed } from "./play.js";
import { ask, askColor } from "./questions.js";

const REVERSING = ["reverse", "direction"]; // These are names of faces.
const OPPOSITE = { left: "right", right: "left" };
const FIRST_QUESTIONS = {
  "no-match": askWhatIsOnTop,
  "out-of-turn": askWhoseTurn,
  owed: askWhoseTurn,
};

/**
 * Returns the properties of the Fix button for a refusal's code, if a missed card could explain it.
 */
export function fixButtonProps(state, code) {
  const begin = state.can.set && FIRST_QUESTIONS[code];
  return begin && actionProps("fix", () => begin(state));
}

export function askWhatIsOnTop(state) {
  const [book, expected] = [bookOf(state), sameTurn(state)];
  // Before the start card is entered, nobody can have played, so the card is only put on top.
  const onPick = (one) => (state.top ? askWhoPlayed : putOnTop)(state, book, one);
  const title = t("page.fix.top");
  const unchanged = actionProps("same top", () => askWhoseTurn(state));
  const lastKey = h("button.button.key-card", unchanged, t("page.fix.same-top"));
  goTo("");
  ask({
    title,
    expected,
    view: () => cardPicker(book, everyCard(book), { label: title, onPick, lastKey }),
  });
}

function askWhoPlayed(state, book, one) {
  let isOut = false;
  const toggle = () => {
    isOut = !isOut;
    update();
  };
  const onlyOnTop = actionProps("only on top", () => putOnTop(state, book, one));
  ask({
    title: t("page.ask.played-by"),
    expected: sameTurn(state),
    players: playersOf,
    answer: (name) => playMissed(state, book, one, name, isOut),
    view: () => [
      h("p.hint", t("page.fix.acts")),
      h(
        "div.options.ways",
        h("button.button", { onclick: toggle, "aria-pressed": isOut }, t("page.ask.is-out")),
        h("button.button", onlyOnTop, t("page.fix.only-top")),
      ),
    ],
  });
}

/** Sets the top card without playing it, so nothing is thrown and no hand changes. */
function putOnTop(state, book, { name, face }) {
  const direction = REVERSING.includes(face.name) ? OPPOSITE[state.direction] : state.direction;
  const askTurn = (...color) => askWhoseTurn(state, ["--top", name, ...color], direction);
  if (!face.wild) return askTurn();
  return askColor(book.colors, sameTurn(state), (color) => askTurn("--color", color));
}

function askWhoseTurn(state, words = [], likelyDirection = state.direction) {
  let direction = likelyDirection;
  const directionButton = (value, label) => {
    const onclick = () => {
      direction = value;
      update();
    };
    return h(
      "button.button",
      { onclick, "aria-pressed": value === direction, class: value },
      icon("again"),
      label,
    );
  };
  const expected = sameTurn(state);
  goTo("");
  ask({
    title: t("page.fix.turn"),
    expected,
    players: playersOf,
    answer: (name) => send(["set", ...words, "--turn", name, "--direction", direction], expected),
    view: () => [
      h("p.hint", t("page.fix.hint")),
      h(
        "div.options.ways",
        directionButton("left", t("page.fix.clockwise")),
        directionButton("right", t("page.fix.anticlockwise")),
      ),
    ],
  });
}
