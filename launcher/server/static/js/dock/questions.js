// The second and third taps of a command: a colour, a player, a side, a number.
//
// A question stays up for as long as what it `expected` holds, whatever else happens meanwhile.
// Its answers are never under the finger that raised it: players are chosen on their seats, and
// other options go in the half of the dock that was not tapped.

import { does } from "../commands.js";
import { h } from "../dom.js";
import { suit } from "../icons.js";
import { colorName } from "../phrases.js";
import { update } from "../store.js";
import { wasTappedLow } from "../taps.js";
import { capitalised, t } from "../words.js";

/** `{title, expected, view}`; and for the seats to answer, `players(state)` and `answer(name)`. */
export function ask(question) {
  update({ question, notice: null });
}

export function askPlayer(title, expected, players, answer) {
  ask({ title, expected, players, answer });
}

/** `options` are `{value, shown, props}`. `answer` is called with the value that was tapped. */
export function askOneOf(kind, title, expected, options, answer) {
  const option = ({ value, shown, props }) =>
    h("button.button", { ...props, ...does(`${title} ${value}`, () => answer(value)) }, shown);
  const view = () => h("div.options", { class: kind }, options.map(option));
  const dock = document.querySelector(".dock"); // There is none while another screen is up.
  ask({ title, expected, view, above: !dock || wasTappedLow(dock) });
}

export function askColor(colors, expected, answer) {
  const options = colors.map((value) => ({
    value,
    shown: [suit(value), capitalised(colorName(value))],
    props: { "data-color": value },
  }));
  askOneOf("colors", t("page.ask.color"), expected, options, answer);
}

/** What asks for this is on the right, so the answer is on the left. */
export function askToConfirm(title, expected, yes, answer) {
  askOneOf("confirm", title, expected, [{ shown: yes, props: { class: "primary" } }], answer);
}

export function questionPanel(state, { title, view, players, above }) {
  const cancel = does("cancel", () => update({ question: null }));
  return h(
    "div.question",
    { key: title, role: "group", "aria-label": title, class: above && "options-above" },
    h(
      "div.panel-head",
      null,
      h("h2", null, title, " ", players && h("span.on-seats", null, t("page.ask.tap-seat"))),
      h("button.quiet", cancel, t("page.cancel")),
    ),
    view?.(state),
  );
}
