// The dock's panels for entering a card or a roll of the die, with the questions that a card needs.

import { card, dieFace, isNumber, readCard } from "../cards.js";
import { commandProps, moveProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameTurn } from "../expected.js";
import { icon, suit } from "../icons.js";
import { capitalized, t } from "../messages.js";
import { colorName, dieFaceName } from "../phrases.js";
import { nextPlayer, playersOf, update } from "../store.js";
import { askColor, askOneOf, askPlayer } from "./questions.js";

const movesHands = (state, face) =>
  state.house.includes("seven-zero") && ["7", "0"].includes(face.name);

export function startPanel(state, book) {
  const onPick = ({ words, face }) =>
    askThenSend(state, ["start", ...words], face.wild ? [colorStep(state, book)] : []);
  return cardPicker(book, state.can.start, { label: t("page.play.start"), onPick });
}

export function playPanel(state, book) {
  return playableCards(state, book, state.can.play, (one) => play(state, book, one));
}

/** Draws the cards that one player may play now, unless a camera is there to see them. */
export function ownCardsPanel(state, book, player) {
  const { can, turn, top, camera } = state;
  const outOfTurn = [
    ...(player === nextPlayer(state) ? can.play_next : []),
    ...(can.jump_in.includes(player) ? [top] : []),
  ];
  const names = player === turn ? can.play : [...new Set(outOfTurn)];
  const onPick = (one) => playBy(state, book, one, player, ["--by", player]);
  const isNeeded = names.length > 0 && camera?.health !== "watching";
  return isNeeded && playableCards(state, book, names, onPick);
}

function playableCards(state, book, names, onPick) {
  return cardPicker(book, names, {
    label: t("page.play.cards"),
    color: state.phase === "discard" ? null : state.color,
    // This leaves room for one whole colour, and for the top card's face in every other colour.
    places: book.faces.length + book.colors.length - 1,
    onPick,
  });
}

function playBy(state, book, one, player, flags) {
  const counts = player === state.turn ? (state.can.beneath[one.name] ?? []) : undefined;
  return playAs(state, book, one, { player, counts, flags });
}

/**
 * Plays a card, first asking who played it if that is unclear. After a draw, it could be the drawn
 * card or the next player's, which saves tapping Keep. With jumping in, a card identical to the top
 * card could be anybody's.
 */
function play(state, book, one) {
  const others = [
    ...(state.can.play_next.includes(one.name) ? [nextPlayer(state)] : []),
    ...(one.name === state.top ? state.can.jump_in : []),
  ];
  if (!others.length) return playBy(state, book, one, state.turn, []);
  const either = () => [state.turn, ...others];
  return askPlayer(t("page.ask.played-by"), sameTurn(state), either, (player) =>
    playBy(state, book, one, player, ["--by", player]),
  );
}

/** Plays a card that was laid earlier but not entered. It has its usual effect. */
export function playMissed(state, book, one, player, isOut) {
  return playAs(state, book, one, { player, isOut, flags: ["--by", player, "--missed"] });
}

/** Asks whether it is the player's last card if that is unknown, and then plays it. */
function playAs(state, book, one, details) {
  const goOn = (isOut) => {
    const flags = [...details.flags, isOut ? "--out" : "--not-out"];
    return sendPlay(state, book, one, { ...details, isOut, flags });
  };
  if (details.isOut) return goOn(true);
  if (!mustAskIfOut(state, one, details.player)) return sendPlay(state, book, one, details);
  const options = [
    { value: true, shown: t("page.ask.is-out") },
    { value: false, shown: t("page.ask.is-not-out") },
  ];
  const title = t("page.ask.last-card", { player: details.player });
  return askOneOf("sides", title, sameTurn(state), options, goOn);
}

/**
 * When hands are not counted, the players must say whether a card is the last one. They are asked
 * after a call, and before a card that would move hands.
 */
function mustAskIfOut(state, { face }, player) {
  return !state.counted && (state.called.includes(player) || movesHands(state, face));
}

/** Asks the card's questions, and plays it. `counts` lists how many cards may go beneath it. */
function sendPlay(state, book, one, { player, isOut, flags, counts }) {
  const { face } = one;
  const isLast = isOut || (state.counted && state.hands[player] === 1);
  const swapsNothing = isNumber(face) && isLast; // A 7 that is the last card swaps no hands.
  const allowedCounts =
    state.counted && !isOut ? (counts ?? countsBeneath(state, book, face, player)) : [];
  const steps = [
    face.wild && colorStep(state, book),
    face.needs.includes("at") && !swapsNothing && playerStep(state, face, player),
    face.needs.includes("to") && directionStep(state),
    allowedCounts.some(Boolean) && beneathStep(state, book, one, player, allowedCounts),
  ];
  return askThenSend(state, ["play", ...one.words, ...flags], steps.filter(Boolean));
}

/**
 * Runs the steps in order, and then sends the command. A step is a function that asks one question,
 * and calls back with the words that the answer adds to the command.
 */
function askThenSend(state, words, [step, ...rest]) {
  if (!step) return send(words, sameTurn(state));
  return step((...more) => askThenSend(state, [...words, ...more], rest));
}

/**
 * Lists how many cards may go beneath a card that is missed or played out of turn. `can.beneath`
 * covers only the cards that the current player may play.
 */
function countsBeneath(state, book, face, player) {
  const ofItsColor = book.faces.reduce((sum, face) => sum + (face.wild ? 0 : face.copies), 0);
  const most = Math.min(state.hands[player], ofItsColor);
  const length = face.needs.includes("with") ? most : 0;
  return Array.from({ length }, (_, count) => count);
}

const colorStep = (state, book) => (add) =>
  askColor(book.colors, sameTurn(state), (name) => add("--color", name));

const playerStep = (state, face, player) => (add) => {
  const others = (now) => playersOf(now).filter((name) => name !== player);
  const swapsHands = face.name === "trade-hands" || movesHands(state, face);
  const title = swapsHands ? t("page.ask.swap") : t("page.ask.against", { card: face.title });
  askPlayer(title, sameTurn(state), others, (name) => add("--at", name));
};

const directionStep = (state) => (add) => {
  const options = [
    { value: "left", shown: [icon("left"), t("page.ask.left")] },
    { value: "right", shown: [t("page.ask.right"), icon("right")] },
  ];
  askOneOf("sides", t("page.ask.side"), sameTurn(state), options, (way) => add("--to", way));
};

/** Asks how many cards go beneath. The count that leaves one card is also offered with the call. */
const beneathStep = (state, book, one, player, counts) => (add) => {
  const leavesOne = state.hands[player] - 2;
  const withCall = (count) => ({
    value: ["--with", count, "--uno"],
    shown: t("page.ask.with-call", { count, call: book.call }),
    props: { class: "with-call" },
  });
  const options = counts.flatMap((count) => [
    { value: ["--with", count], shown: count },
    ...(count === leavesOne ? [withCall(count)] : []),
  ]);
  const title = t("page.ask.beneath", { card: one.label });
  askOneOf("numbers", title, sameTurn(state), options, (words) => add(...words));
};

export function diePanel(state, book) {
  const rolls = (...face) => commandProps(["roll", ...face], sameTurn(state));
  const face = (name) =>
    h("button", { "aria-label": dieFaceName(book, name), ...rolls(name) }, dieFace(book, name));
  return h(
    "div.panel",
    { key: "die" },
    h("button.button.primary.tall", rolls(), t("page.die.roll")),
    h("p.hint", { id: "real-die" }, t("page.die.real")),
    h("div.die-faces", { role: "group", "aria-labelledby": "real-die" }, book.die.map(face)),
  );
}

const MAX_CARDS_SHOWN = 28; // Any more are shown one colour at a time.
let chosenColor = null;

/**
 * Draws a grid of cards to tap. Cards of `color` come first, then wilds, then the rest. Gaps fill
 * the grid up to `places`, so that a card stays in the same place from turn to turn.
 */
export function cardPicker(book, names, { label, color, onPick, lastKey, places = 0 }) {
  const cards = names.map((name) => readCard(book, name));
  const byColor = cards.length > MAX_CARDS_SHOWN;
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
      ...moveProps(`${label} ${one.name}`, () => onPick(one)),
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
    return h("button.color-tab", props, suit(color), capitalized(colorName(color)));
  };
  return h("div.color-tabs", { role: "group", "aria-label": t("page.ask.color") }, colors.map(tab));
}
