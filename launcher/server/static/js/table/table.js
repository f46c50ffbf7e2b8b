// The table seen from above, with the Launcher, the pile and the die in the middle.

import { card, dieFace, readCard } from "../cards.js";
import { h } from "../dom.js";
import { icon, suit } from "../icons.js";
import { t } from "../messages.js";
import { colorName, dieFaceName, pendingPenalty } from "../phrases.js";
import { playersOf, store } from "../store.js";
import { layOut, screenBearing } from "./geometry.js";
import { seats } from "./seats.js";

const MAX_STACK_LAYERS = 12;

export function table(state, book) {
  const { seat, places, ...sizes } = layOut(store.tableSize, state.seats.length, !book?.refereed);
  const pixels = { ...sizes, "seat-width": seat.width, "seat-height": seat.height };
  const headline = state.winner ? state.prompt : store.headline;
  const vars = Object.fromEntries(Object.entries(pixels).map(([name, px]) => [name, `${px}px`]));
  return h(
    "section.table",
    { "aria-label": t("page.table.title"), vars, "data-color": state.color },
    h("div.felt"),
    !book && welcomeFan(),
    state.turn && directionRing(state.direction),
    h("div.beside.on-left", book && (stack(state) || die(state, book))),
    launcher(state, places),
    h("div.beside.on-right", state.top && pile(state, book)),
    store.tableSize.width > 0 && seats(state, book, { seat, places, unit: sizes.unit }),
    headline && h("p.headline", { key: headline, "aria-hidden": true }, headline),
  );
}

function welcomeFan() {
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

export function pile(state, book) {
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
  const penalty = pendingPenalty(state);
  if (!penalty) return null;
  const layers = Math.min(penalty.amount, MAX_STACK_LAYERS);
  return h(
    "div.stack",
    {
      role: "img",
      "aria-label": t("page.table.stack", { debt: penalty.words, player: penalty.player }),
    },
    Array.from({ length: layers }, (_, layer) => h("span.card-back", { vars: { layer } })),
    h("b", { key: penalty.amount }, penalty.unit === "shots" ? icon("shot") : "+", penalty.amount),
  );
}

let lastShown = { angle: null, bearing: 180 };

/** Adds whole turns to `bearing`, so that the picture rotates the same way as the machine. */
function continuousBearing(bearing, angle) {
  const expected = lastShown.bearing + (angle ?? 0) - (lastShown.angle ?? angle ?? 0);
  lastShown = { angle, bearing: bearing + 360 * Math.round((expected - bearing) / 360) };
  return lastShown.bearing;
}

function launcher(state, places) {
  // With no turntable, people point it at whoever is getting cards.
  const byHand = state.seats[playersOf(state).indexOf(state.last?.did.at(-1)?.player)]?.angle;
  const angle = state.angle ?? byHand ?? lastShown.angle ?? 0;
  const bearing = continuousBearing(screenBearing(angle, state.seats, places), angle);
  const stuck = state.fault === "card-in-slot" && state.fault_persists;
  return h(
    "div.launcher",
    {
      role: "img",
      "aria-label": state.facing
        ? t("page.table.faces", { player: state.facing })
        : t("page.table.launcher"),
      class: [
        state.busy && "busy",
        state.fault && !state.fault_is_play && "at-fault",
        state.fault === "lid-open" && state.fault_persists && "open",
      ],
      vars: { bearing: `${bearing}deg` },
    },
    h("div.beam"),
    h("div.platter"),
    h("div.body", h("div.slot", stuck && h("span.card-back")), h("div.lid"), h("div.knob")),
  );
}

// Each side of the die is rotated from the front by these angles, about x and then about y.
const SIDES = [
  [0, 0],
  [0, 90],
  [0, 180],
  [0, 270],
  [90, 0],
  [270, 0],
];

function die(state, book) {
  const face = state.die;
  if (!face && !state.can.roll) return null;
  const turned = (side) => ({ x: `${SIDES[side][0]}deg`, y: `${SIDES[side][1]}deg` });
  return h(
    "div.die",
    {
      key: face ?? "waiting",
      role: "img",
      "aria-label": face
        ? t("page.die.shows", { face: dieFaceName(book, face) })
        : t("page.die.title"),
    },
    h(
      "div.cube",
      { class: face ? "rolled" : "waiting", vars: turned(face ? book.die.indexOf(face) : 0) },
      book.die.map((name, side) =>
        h("div.side-of-die", { vars: turned(side) }, dieFace(book, name)),
      ),
    ),
  );
}
