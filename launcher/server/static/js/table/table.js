// The table from above.

import { card, readCard } from "../cards.js";
import { h } from "../dom.js";
import { icon, suit } from "../icons.js";
import { colorName, debtOf } from "../phrases.js";
import { store } from "../store.js";
import { t } from "../words.js";
import { die } from "./die.js";
import { layOut } from "./geometry.js";
import { launcher } from "./launcher.js";
import { seats } from "./seats.js";

const MOST_STACKED = 12;

export function table(state, book) {
  const { seat, places, ...sizes } = layOut(store.tableSize, state.seats.length, !book?.refereed);
  const pixels = { ...sizes, "seat-width": seat.width, "seat-height": seat.height };
  const shout = state.winner ? state.prompt : store.shout;
  const vars = Object.fromEntries(Object.entries(pixels).map(([name, px]) => [name, `${px}px`]));
  return h(
    "section.table",
    { "aria-label": t("page.table.title"), vars, "data-color": state.color },
    h("div.felt"),
    !book && welcome(),
    state.turn && directionRing(state.direction),
    h("div.beside.on-left", null, book && (stack(state) || die(state, book))),
    launcher(state, places),
    h("div.beside.on-right", null, state.top && pile(state, book)),
    store.tableSize.width > 0 && seats(state, book, { seat, places, unit: sizes.unit }),
    shout && h("p.shout", { key: shout, "aria-hidden": true }, shout),
  );
}

function welcome() {
  const [book] = store.books;
  const faces = book.faces.filter((face) => !face.wild && face.text);
  const fanned = (color, place) =>
    card("div", book, { color, face: faces[place] }, { vars: { place } });
  return h("div.fan", { "aria-hidden": true }, book.colors.map(fanned));
}

function directionRing(direction) {
  const way = direction === "left" ? "clockwise" : "anticlockwise";
  const label = direction === "left" ? t("page.table.clockwise") : t("page.table.anticlockwise");
  const arrow = "M62 4.5A47 47 0 0 1 95.5 38M88.5 33.5l7 4.5 3.5-7.5";
  return h(
    "div.direction",
    { role: "img", "aria-label": label, class: way },
    h(
      "svg",
      { viewBox: "0 0 100 100" },
      [0, 90, 180, 270].map((turn) => h("path", { d: arrow, transform: `rotate(${turn} 50 50)` })),
    ),
  );
}

function pile(state, book) {
  const top = readCard(book, state.top);
  const named = top.color || !state.color ? top.label : `${top.label}, ${colorName(state.color)}`;
  const label = t("page.table.top", { card: named });
  return h(
    "div.pile",
    { role: "img", "aria-label": label },
    card("div", book, top, { key: state.top }),
    !top.color && state.color && h("span.called", { "data-color": state.color }, suit(state.color)),
  );
}

function stack(state) {
  const debt = debtOf(state);
  if (!debt) return null;
  const layers = Math.min(debt.amount, MOST_STACKED);
  return h(
    "div.stack",
    { role: "img", "aria-label": t("page.table.stack", { debt: debt.words, player: debt.player }) },
    Array.from({ length: layers }, (_, layer) => h("span.card-back", { vars: { layer } })),
    h("b", { key: debt.amount }, debt.unit === "shots" ? icon("shot") : "+", debt.amount),
  );
}
