// Catching up after a card that was not entered: either who played it, so that it acts now, or
// only how the table stands, which is the top card and whose turn it is.

import { everyCard } from "../cards.js";
import { does, send } from "../commands.js";
import { h } from "../dom.js";
import { sameTurn } from "../expected.js";
import { icon } from "../icons.js";
import { bookOf, goTo, playersOf, update } from "../store.js";
import { t } from "../words.js";
import { picker } from "./picker.js";
import { playMissed } from "./play.js";
import { ask, askColor } from "./questions.js";

const REVERSING = ["reverse", "direction"]; // the names of faces
const OPPOSITE = { left: "right", right: "left" };
const FIRST_QUESTIONS = {
  "no-match": askWhatIsOnTop,
  "out-of-turn": askWhoseTurn,
  owed: askWhoseTurn,
};

/** The properties of a button that fixes what this refusal suggests, if it suggests anything. */
export function fixAfter(state, code) {
  const begin = state.can.set && FIRST_QUESTIONS[code];
  return begin && does("fix", () => begin(state));
}

export function askWhatIsOnTop(state) {
  const [book, expected] = [bookOf(state), sameTurn(state)];
  // Before a start card is entered, the round has no play that could have been missed.
  const onPick = (one) => (state.top ? askWhoPlayed : putOnTop)(state, book, one);
  const title = t("page.fix.top");
  const unchanged = does("same top", () => askWhoseTurn(state));
  const lastKey = h("button.button.key-card", unchanged, t("page.fix.same-top"));
  goTo("");
  ask({
    title,
    expected,
    view: () => picker(book, everyCard(book), { label: title, onPick, lastKey }),
  });
}

function askWhoPlayed(state, book, one) {
  let isOut = false;
  const toggle = () => {
    isOut = !isOut;
    update();
  };
  const onlyOnTop = does("only on top", () => putOnTop(state, book, one));
  ask({
    title: t("page.ask.played-by"),
    expected: sameTurn(state),
    players: playersOf,
    answer: (name) => playMissed(state, book, one, name, isOut),
    view: () => [
      h("p.hint", null, t("page.fix.acts")),
      h(
        "div.options.ways",
        null,
        h("button.button", { onclick: toggle, "aria-pressed": isOut }, t("page.ask.is-out")),
        h("button.button", onlyOnTop, t("page.fix.only-top")),
      ),
    ],
  });
}

/** For a card that the table has already acted on: nothing is thrown, and no hand changes. */
function putOnTop(state, book, { name, face }) {
  const direction = REVERSING.includes(face.name) ? OPPOSITE[state.direction] : state.direction;
  const askTurn = (...color) => askWhoseTurn(state, ["--top", name, ...color], direction);
  if (!face.wild) return askTurn();
  return askColor(book.colors, sameTurn(state), (color) => askTurn("--color", color));
}

function askWhoseTurn(state, words = [], likelyDirection = state.direction) {
  let direction = likelyDirection;
  const way = (value, label) => {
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
      h("p.hint", null, t("page.fix.hint")),
      h(
        "div.options.ways",
        null,
        way("left", t("page.fix.clockwise")),
        way("right", t("page.fix.anticlockwise")),
      ),
    ],
  });
}
