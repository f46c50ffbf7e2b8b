// Questions that the dock asks to complete a command: a colour, a player, a side or a number.
//
// A question stays open while the state matches what it `expected`. Its answers never appear under
// the finger that opened it: players are chosen on their seats, and other options go in the half of
// the dock that was not tapped.

import { actionProps } from "../commands.js";
import { h } from "../dom.js";
import { suit } from "../icons.js";
import { capitalized, t } from "../messages.js";
import { colorName } from "../phrases.js";
import { update } from "../store.js";
import { wasTappedLow } from "../taps.js";

/**
 * Opens a question, which is `{title, expected, view}`. One that is answered by tapping a seat also
 * has `players(state)` and `answer(name)`.
 */
export function ask(question) {
  update({ question, notice: null });
}

export function askPlayer(title, expected, players, answer) {
  ask({ title, expected, players, answer });
}

/** Asks for one of `options`, each `{value, shown, props}`, and calls `answer` with its value. */
export function askOneOf(kind, title, expected, options, answer) {
  const option = ({ value, shown, props }) =>
    h(
      "button.button",
      { ...props, ...actionProps(`${title} ${value}`, () => answer(value)) },
      shown,
    );
  const view = () => h("div.options", { class: kind }, options.map(option));
  const dock = document.querySelector(".dock"); // There is none while another screen is up.
  ask({ title, expected, view, above: !dock || wasTappedLow(dock) });
}

export function askColor(colors, expected, answer) {
  const options = colors.map((value) => ({
    value,
    shown: [suit(value), capitalized(colorName(value))],
    props: { "data-color": value },
  }));
  askOneOf("colors", t("page.ask.color"), expected, options, answer);
}

/** Asks for confirmation. The buttons that lead here are on the right, so Yes is on the left. */
export function askToConfirm(title, expected, yes, answer) {
  askOneOf("confirm", title, expected, [{ shown: yes, props: { class: "primary" } }], answer);
}

export function questionPanel(state, { title, view, players, above }) {
  const cancel = actionProps("cancel", () => update({ question: null }));
  return h(
    "div.question",
    { key: title, role: "group", "aria-label": title, class: above && "options-above" },
    h(
      "div.panel-head",
      h("h2", title, " ", players && h("span.on-seats", t("page.ask.tap-seat"))),
      h("button.quiet", cancel, t("page.cancel")),
    ),
    view?.(state),
  );
}
