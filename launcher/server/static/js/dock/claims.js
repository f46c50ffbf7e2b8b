// What can be claimed or must be done besides playing a card. Each claim in the rules has a slot of
// its own for the whole game, so none ever moves into the place of another.

import { does, send, sends } from "../commands.js";
import { h } from "../dom.js";
import { sameDeal, sameGame, sameHand, sameRound, sameTurn } from "../expected.js";
import { nameTag } from "../names.js";
import { dealtTo } from "../phrases.js";
import { playersOf, store } from "../store.js";
import { t } from "../words.js";
import { askWhatIsOnTop } from "./fix.js";
import { askPlayer } from "./questions.js";

const ROW_EM = 19; // for names, across the narrowest phone
const MOST_CLAIMS_BESIDE_OUT = 2;

/** Each has a `label`, the `players` that it applies to, and the `props` of its button. */
export function claimsOf(state, book) {
  const claim = ({ name, about_a_player }) => {
    const label = t(`move.${name}`, { call: book.call });
    if (!about_a_player) {
      const props = state.can[name] && sends([name], sameTurn(state));
      return { name, label, players: props ? [state.turn] : [], props };
    }
    const players = state.can[name] ?? [];
    const answer = (player) => send([name, player], sameHand(store.state, player));
    const ask = () =>
      askPlayer(
        t("page.ask.who", { what: label }),
        sameRound(state),
        (now) => now.can[name],
        answer,
      );
    const [only] = players;
    const props =
      players.length > 1 ? does(name, ask) : only && sends([name, only], sameHand(state, only));
    return { name, label, players, props };
  };
  return book.moves.filter((move) => move.claim).map(claim);
}

/** It ends with the way out for somebody whose card is not among those shown. */
export function claimsRow(state, book) {
  const claims = claimsOf(state, book);
  const slots = claims.length + Number(isOutAmongClaims(state, book));
  const who = ([player, ...others]) =>
    others.length
      ? h("span.name", null, t("page.claim.who"))
      : player && nameTag(player, playersOf(state), ROW_EM / slots);
  const chip = ({ name, label, players, props }) =>
    h(
      "button.chip",
      { ...props, disabled: !props, "data-move": name },
      h("b", null, label),
      " ",
      who(players),
    );
  const other = { ...does("other card", () => askWhatIsOnTop(state)), disabled: !state.can.set };
  return h(
    "div.claims",
    null,
    claims.map(chip),
    isOutAmongClaims(state, book) && outChip(state),
    h("button.button.key-card", other, t("page.play.other")),
  );
}

/** With no count, Went out is there all round, so it shares the claims' row if there is room. */
function isOutAmongClaims(state, book) {
  const claims = book.moves.filter((move) => move.claim);
  return !state.counted && claims.length <= MOST_CLAIMS_BESIDE_OUT;
}

function outChip(state) {
  const goOut = (name) => send(["out", name], sameRound(state));
  const askWhoIsOut = () =>
    askPlayer(t("page.ask.out"), sameRound(state), ({ can }) => can.out, goOut);
  const props = { ...does("out", askWhoIsOut), disabled: !state.can.out.length };
  return h("button.chip", props, h("b", null, t("page.casual.out")));
}

/** Dealing, reloading, and going out on a doubtful count, which are there only while they are due. */
export function chores(state, book) {
  const chip = (name, label, detail, expected) =>
    h(
      "button.chip",
      { ...sends([name], expected), "data-move": name },
      h("b", null, label),
      " ",
      h("span.detail", null, detail),
    );
  const deals = book.refereed && state.can.deal;
  return h(
    "div.chores",
    null,
    deals && chip("deal", t("page.deal.title"), dealtTo(state), sameDeal(state)),
    state.reload && chip("reload", t("page.reload.title"), t("page.reload.then"), sameGame(state)),
    book.refereed && state.can.out.length > 0 && !isOutAmongClaims(state, book) && outChip(state),
  );
}
