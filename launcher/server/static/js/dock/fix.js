// Saying how the table really stands, when a card was not entered: the top card, then whose turn.

import { everyCard } from "../cards.js";
import { does, send } from "../commands.js";
import { h } from "../dom.js";
import { sameTurn } from "../expected.js";
import { icon } from "../icons.js";
import { bookOf, goTo, playersOf, update } from "../store.js";
import { t } from "../words.js";
import { picker } from "./picker.js";
import { ask, askColor } from "./questions.js";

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
  const onPick = ({ name, face }) =>
    face.wild
      ? askColor(book.colors, expected, (color) =>
          askWhoseTurn(state, "--top", name, "--color", color),
        )
      : askWhoseTurn(state, "--top", name);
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

function askWhoseTurn(state, ...words) {
  let { direction } = state;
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
