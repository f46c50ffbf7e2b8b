// A spread of cards to tap.

import { card, readCard } from "../cards.js";
import { acts } from "../commands.js";
import { h } from "../dom.js";
import { suit } from "../icons.js";
import { colorName } from "../phrases.js";
import { update } from "../store.js";
import { capitalised, t } from "../words.js";

const MOST_AT_ONCE = 28; // more are shown a colour at a time
let chosenColor = null;

/**
 * `color` leads, the wilds follow, and gaps make up the number of `places`, so that a card is in
 * the same place from turn to turn.
 */
export function picker(book, names, { label, color, onPick, lastKey, places = 0 }) {
  const cards = names.map((name) => readCard(book, name));
  const byColor = cards.length > MOST_AT_ONCE;
  const tab = book.colors.includes(chosenColor) ? chosenColor : book.colors[0];
  const leading = byColor ? tab : color;
  const rank = (one) => (one.color === leading ? 0 : one.color ? 2 : 1);
  const shown = cards
    .filter((one) => !byColor || rank(one) < 2)
    .sort((one, other) => rank(one) - rank(other));
  const gaps = Array.from({ length: byColor ? 0 : places - shown.length }, () => h("span"));
  const key = (one) =>
    card("button", book, one, {
      "aria-label": one.label,
      class: rank(one) === 2 && color && "off-color",
      ...acts(`${label} ${one.name}`, () => onPick(one)),
    });
  return h(
    "div.panel",
    { key: "cards" },
    byColor && colorTabs(book.colors, tab),
    h("div.cards", { role: "group", "aria-label": label }, shown.map(key), gaps, lastKey),
  );
}

function colorTabs(colors, chosen) {
  const tab = (color) => {
    const onclick = () => {
      chosenColor = color;
      update();
    };
    const props = { onclick, "data-color": color, "aria-pressed": color === chosen };
    return h("button.color-tab", props, suit(color), capitalised(colorName(color)));
  };
  return h("div.color-tabs", { role: "group", "aria-label": t("page.ask.color") }, colors.map(tab));
}
