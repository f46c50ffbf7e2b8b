// Buttons for everything but cards: claims (such as UNO and Catch), dealing, reloading and going
// out. Each claim keeps its position for the whole game, so none moves into the place of another.

import { actionProps, commandProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameDeal, sameGame, sameHand, sameRound, sameTurn } from "../expected.js";
import { hasMessage, t } from "../messages.js";
import { nameTag } from "../names.js";
import { ownSeat } from "../own-seat.js";
import { dealtTo } from "../phrases.js";
import { playersOf, store } from "../store.js";
import { askWhatIsOnTop } from "./fix.js";
import { askPlayer } from "./questions.js";

const ROW_EM = 19; // This is the row's width for names on the narrowest phone.
const MAX_CLAIMS_BESIDE_OUT = 2;

/** Lists whom a claim can be about. On `me`'s phone, only they call, and only others are caught. */
function playersFor(state, claim, me) {
  const players = state.can[claim] ?? [];
  if (me && claim === "uno") return players.filter((name) => name === me);
  return claim === "catch" ? players.filter((name) => name !== me) : players;
}

/**
 * Returns the game's claims, each with a `label`, its `players` and its button's `props`. `me` is
 * the player whose seat this phone holds, if it shows only their moves.
 */
export function claimsOf(state, book, me) {
  const claim = ({ name, about_a_player }) => {
    const label = t(`move.${name}`, { call: book.call });
    if (!about_a_player) {
      const isAllowed = state.can[name] && (!me || me === state.turn);
      const props = isAllowed && commandProps([name], sameTurn(state));
      return { name, label, players: props ? [state.turn] : [], props };
    }
    const candidates = (now) => playersFor(now, name, me);
    const players = candidates(state);
    const answer = (player) => send([name, player], sameHand(store.state, player));
    const title = hasMessage(`move.${name}.who`)
      ? t(`move.${name}.who`, { call: book.call })
      : t("page.ask.who", { what: label });
    const ask = () => askPlayer(title, sameRound(state), candidates, answer);
    const [only] = players;
    const props =
      players.length > 1
        ? actionProps(name, ask)
        : only && commandProps([name, only], sameHand(state, only));
    return { name, label, players, props };
  };
  return book.moves.filter((move) => move.claim).map(claim);
}

/** Draws the row of claims. It ends with Other card, for a card that is not among those shown. */
export function claimsRow(state, book, me) {
  const claims = claimsOf(state, book, me);
  const slots = claims.length + Number(isOutAmongClaims(state, book));
  const who = ([player, ...others]) =>
    others.length
      ? h("span.name", t("page.claim.who"))
      : player && nameTag(player, playersOf(state), ROW_EM / slots);
  const chip = ({ name, label, players, props }) =>
    h(
      "button.chip",
      { ...props, disabled: !props, "data-move": name },
      h("b", label),
      " ",
      who(players),
    );
  const other = {
    ...actionProps("other card", () => askWhatIsOnTop(state)),
    disabled: !state.can.set,
  };
  return h(
    "div.claims",
    { class: me && "own-claims" },
    claims.map(chip),
    isOutAmongClaims(state, book) && outChip(state),
    h("button.button.key-card", other, t("page.play.other")),
  );
}

/** When hands are not counted, Went out is always offered, and joins the claims' row if it fits. */
function isOutAmongClaims(state, book) {
  const claims = book.moves.filter((move) => move.claim);
  return !state.counted && claims.length <= MAX_CLAIMS_BESIDE_OUT;
}

export function wentOutProps(state) {
  const round = sameRound(state);
  const goOut = (name) => send(["out", name], round);
  return actionProps("out", () => askPlayer(t("page.ask.out"), round, ({ can }) => can.out, goOut));
}

function outChip(state) {
  const props = { ...wentOutProps(state), disabled: !state.can.out.length };
  return h("button.chip", props, h("b", t("page.casual.out")));
}

/** Draws the buttons that appear only when needed: Deal, Reload, Went out and Take a seat. */
export function dueActions(state, book) {
  const chip = (name, label, detail, expected) =>
    h(
      "button.chip",
      { ...commandProps([name], expected), "data-move": name },
      h("b", label),
      " ",
      h("span.detail", detail),
    );
  const deals = book.refereed && state.can.deal;
  return h(
    "div.due-actions",
    deals && chip("deal", t("page.deal.title"), dealtTo(state), sameDeal(state)),
    state.reload && chip("reload", t("page.reload.title"), t("page.reload.then"), sameGame(state)),
    book.refereed && state.can.out.length > 0 && !isOutAmongClaims(state, book) && outChip(state),
    state.phase === "start" && state.round === 1 && seatLink(state),
  );
}

/** Offers a seat, or shows whose seat this phone holds. */
function seatLink(state) {
  const seat = ownSeat(state);
  const label = seat
    ? [t("page.sit.mine"), " ", nameTag(seat.name, playersOf(state), ROW_EM / 2)]
    : t("page.sit.title");
  return h("a.button.take-seat", { href: "#sit" }, label);
}
