// The cards that can go down now, and whatever each of them has to be told.

import { dieFace, isNumber } from "../cards.js";
import { send, sends } from "../commands.js";
import { h } from "../dom.js";
import { sameTurn } from "../expected.js";
import { icon } from "../icons.js";
import { dieFaceName } from "../phrases.js";
import { nextPlayer, playersOf } from "../store.js";
import { t } from "../words.js";
import { picker } from "./picker.js";
import { askColor, askOneOf, askPlayer } from "./questions.js";

const MOVE_HANDS = ["7", "0"]; // under the house rule `seven-zero`

export function startPanel(state, book) {
  const onPick = ({ words, face }) =>
    askThenSend(state, ["start", ...words], face.wild ? [color(state, book)] : []);
  return picker(book, state.can.start, { label: t("page.play.start"), onPick });
}

export function playPanel(state, book) {
  return picker(book, state.can.play, {
    label: t("page.play.cards"),
    color: state.phase === "discard" ? null : state.color,
    places: book.faces.length + book.colors.length - 1, // one colour, and the top card's twins
    onPick: (one) => play(state, book, one),
  });
}

/**
 * After a draw, a card is either the one drawn or the next player's: nobody need say "keep".
 * The top card's twin may be anybody's who can jump in.
 */
function play(state, book, one) {
  const from = (player, ...by) => {
    const counts = player === state.turn ? (state.can.beneath[one.name] ?? []) : undefined;
    return playAs(state, book, one, { player, counts, flags: by });
  };
  const others = [
    ...(state.can.play_next.includes(one.name) ? [nextPlayer(state)] : []),
    ...(one.name === state.top ? state.can.jump_in : []),
  ];
  if (!others.length) return from(state.turn);
  const either = () => [state.turn, ...others];
  return askPlayer(t("page.ask.played-by"), sameTurn(state), either, (player) =>
    from(player, "--by", player),
  );
}

/** Records a card that was laid but not entered. It acts as any played card does. */
export function playMissed(state, book, one, player, isOut) {
  return playAs(state, book, one, { player, isOut, flags: ["--by", player, "--missed"] });
}

/** Settles whether it is the player's last card, and then goes on to what the card needs. */
function playAs(state, book, one, how) {
  const goOn = (isOut) => {
    const flags = [...how.flags, isOut ? "--out" : "--not-out"];
    return sendPlay(state, book, one, { ...how, isOut, flags });
  };
  if (how.isOut) return goOn(true);
  if (!mustAskIfOut(state, one, how.player)) return sendPlay(state, book, one, how);
  const options = [
    { value: true, shown: t("page.ask.is-out") },
    { value: false, shown: t("page.ask.is-not-out") },
  ];
  const title = t("page.ask.last-card", { player: how.player });
  return askOneOf("sides", title, sameTurn(state), options, goOn);
}

/** With no count, only the table knows of a last card: after a call, or before hands would move. */
function mustAskIfOut(state, { face }, player) {
  const movesHands = state.house.includes("seven-zero") && MOVE_HANDS.includes(face.name);
  return !state.counted && (state.called.includes(player) || movesHands);
}

/** Asks whatever the card needs to be told, and plays it. `counts` may go beneath it. */
function sendPlay(state, book, one, { player, isOut, flags, counts }) {
  const { face } = one;
  const isLast = isOut || (state.counted && state.hands[player] === 1);
  const swapsNothing = isNumber(face) && isLast; // a last 7
  const under = state.counted && !isOut ? (counts ?? countsBeneath(state, book, face, player)) : [];
  const needs = [
    face.wild && color(state, book),
    face.needs.includes("at") && !swapsNothing && victim(state, face, player),
    face.needs.includes("to") && side(state),
    under.some(Boolean) && beneath(state, book, one, player, under),
  ];
  return askThenSend(state, ["play", ...one.words, ...flags], needs.filter(Boolean));
}

/** A need is a function that asks something, and passes on the words that the answer adds. */
function askThenSend(state, words, [need, ...rest]) {
  if (!need) return send(words, sameTurn(state));
  return need((...more) => askThenSend(state, [...words, ...more], rest));
}

/** For a play that `can.beneath` does not cover: it has only the fitting cards of the one on turn. */
function countsBeneath(state, book, face, player) {
  const ofItsColor = book.faces.reduce((sum, face) => sum + (face.wild ? 0 : face.copies), 0);
  const most = Math.min(state.hands[player], ofItsColor);
  const length = face.needs.includes("with") ? most : 0;
  return Array.from({ length }, (_, count) => count);
}

const color = (state, book) => (add) =>
  askColor(book.colors, sameTurn(state), (name) => add("--color", name));

const victim = (state, face, player) => (add) => {
  const others = (now) => playersOf(now).filter((name) => name !== player);
  askPlayer(t("page.ask.who", { what: face.title }), sameTurn(state), others, (name) =>
    add("--at", name),
  );
};

const side = (state) => (add) => {
  const options = [
    { value: "left", shown: [icon("left"), t("page.ask.left")] },
    { value: "right", shown: [t("page.ask.right"), icon("right")] },
  ];
  askOneOf("sides", t("page.ask.side"), sameTurn(state), options, (way) => add("--to", way));
};

/** The count that leaves one card is offered twice: with the call, and without. */
const beneath = (state, book, one, player, counts) => (add) => {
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
  const rolls = (...face) => sends(["roll", ...face], sameTurn(state));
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
