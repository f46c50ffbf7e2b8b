// The new game screen. It opens with the last game's choices, so that playing again takes one tap.
// It is not a <form>, so that Enter in a text box does not start the game.

import { actionProps, send } from "../commands.js";
import { h } from "../dom.js";
import { sameDeal, sameGame } from "../expected.js";
import { t } from "../messages.js";
import { isSameName, shortName } from "../names.js";
import { editionTitle, houseRuleTitle } from "../phrases.js";
import { loadSetting, saveSetting } from "../storage.js";
import {
  bookOf,
  canDeal,
  firstEditions,
  goTo,
  notify,
  playersOf,
  store,
  update,
} from "../store.js";
import { fieldset, MIN_PLAYERS, numberInput, option, wholeNumber } from "./fields.js";
import { Lineup, lineupFields, startingPoint } from "./lineup.js";

const NAME_EM = 5.5;
const ODDS = [null, "mild", "usual", "wild"];
let draft = null;

const editionsOf = (game) => store.books.filter((book) => book.game === game);

const wereGentle = (state) => Object.keys(state.lineup?.gentle ?? {});
const isAmong = (names, name) => names.some((other) => isSameName(name, other));
const isGentle = (name) => isAmong(draft.gentle, name);
const hasHits = (book) => store.state.exact && !book.draws_exactly;
const houseOf = (book) => draft.house.filter((name) => name in book.house_rules);

function firstDraft(state) {
  const before = bookOf(state) ? state : (editionsOf(state.lineup?.game)[0] ?? store.books[0]);
  const { game, edition, house = [], target, odds = null } = before;
  const cards = before.hand_size === bookOf(before).hand_size ? "" : before.hand_size;
  return {
    game,
    edition,
    house,
    target: target ?? "",
    cards,
    odds,
    gentle: wereGentle(state),
    wereGentle: wereGentle(state),
    first: null,
    lineup: new Lineup(state),
  };
}

function firstPlayer(book) {
  const { players } = draft.lineup;
  const asked = book.youngest_starts ? loadSetting("youngest", null) : players[0];
  return [draft.first, asked].find((name) => players.includes(name));
}

function change(changes) {
  Object.assign(draft, changes);
  update();
}

function radio(name, value, checked, changes) {
  return { type: "radio", name, checked, onchange: () => change({ [name]: value, ...changes }) };
}

function view(state) {
  draft ??= firstDraft(state);
  const book = bookOf(draft);
  const { players } = draft.lineup;

  const gameOption = ({ game, edition, title, summary, target, draws_exactly }) => {
    const fresh = { edition, target: target ?? "", cards: "", first: null };
    const disabled = draws_exactly && !canDeal(state);
    const input = { ...radio("game", game, game === draft.game, fresh), disabled };
    return option(input, title, disabled ? t("page.new.not-exact") : summary);
  };
  const firstOption = (name) =>
    option(radio("first", name, name === firstPlayer(book)), shortName(name, players, NAME_EM));
  const starts = (deals) =>
    actionProps(`new ${state.marks.game} ${deals}`, () => start(state, book, deals));
  return h(
    "div.form.spaced",
    fieldset(t("page.new.game"), "games", firstEditions().map(gameOption)),
    lineupFields(draft.lineup),
    book.refereed &&
      players.length > 1 &&
      fieldset(
        book.youngest_starts ? t("page.new.youngest") : t("page.new.first"),
        "wrap",
        players.map(firstOption),
      ),
    gameOptions(book),
    bookOf(state) && !state.winner && h("p.hint", t("page.new.ends-game")),
    h(
      "div.pair.starting",
      state.exact && h("button.button.primary", starts(true), t("page.new.start-and-deal")),
      h(
        "button.button",
        { ...starts(false), class: !state.exact && "primary" },
        t("page.new.start"),
      ),
    ),
  );
}

function gameOptions(book) {
  const editions = editionsOf(book.game);
  const rules = Object.entries(book.house_rules);
  const editionOption = ({ edition, note }) =>
    option(radio("edition", edition, edition === book.edition), editionTitle(edition), note);
  const ruleOption = ([name, text]) => {
    const checked = draft.house.includes(name);
    const dropped = [name, ...book.house_rule_excludes[name]];
    const others = draft.house.filter((other) => !dropped.includes(other));
    const house = checked ? others : [...others, name];
    const input = { type: "checkbox", checked, onchange: () => change({ house }) };
    return option(input, houseRuleTitle(name), text);
  };
  const number = ({ name, label, usual }) => {
    const oninput = (event) => (draft[name] = event.target.value);
    return h(
      "label.field",
      label,
      numberInput({ name, value: String(draft[name]), placeholder: usual, oninput }),
    );
  };
  const numbers = h("div.pair", numberFields(book).map(number));
  if (editions.length === 1 && !rules.length && !hasHits(book)) return numbers;
  return h(
    "details.box",
    h(
      "summary",
      h("b", editions.length > 1 ? t("page.new.edition-and-house") : t("page.new.house")),
    ),
    h(
      "div.form",
      editions.length > 1 && fieldset(t("page.new.edition"), "form", editions.map(editionOption)),
      rules.length > 0 && fieldset(t("page.new.house"), "form", rules.map(ruleOption)),
      hasHits(book) && hitFields(),
      numbers,
    ),
  );
}

function hitFields() {
  const { players } = draft.lineup;
  const oddsOption = (name) =>
    option(radio("odds", name, name === draft.odds), t(name ? `odds.${name}` : "odds.table"));
  const gentleOption = (name) => {
    const others = draft.gentle.filter((other) => !isSameName(name, other));
    const onchange = () => change({ gentle: isGentle(name) ? others : [...others, name] });
    const input = { type: "checkbox", checked: isGentle(name), onchange };
    return option(input, shortName(name, players, NAME_EM));
  };
  return [
    fieldset(t("page.new.odds"), "wrap", ODDS.map(oddsOption)),
    players.length > 0 && fieldset(t("page.new.gentle"), "wrap", players.map(gentleOption)),
  ];
}

/** Returns the game's number fields. Each is named after its option of the `new` command. */
function numberFields(book) {
  const hasTarget = !houseOf(book).some((rule) => book.house_rules_without_target.includes(rule));
  return [
    { name: "target", label: t("page.new.target"), usual: hasTarget && book.target },
    { name: "cards", label: t("page.new.cards"), usual: book.hand_size },
  ].filter(({ usual }) => usual);
}

const filledIn = (book) => numberFields(book).filter(({ name }) => draft[name] !== "");

function command(book) {
  const { players, chairNumbers } = draft.lineup;
  return [
    ...["new", book.game, ...players, "--exact-names", "--edition", book.edition],
    ...(chairNumbers ? ["--chairs", chairNumbers.join(",")] : []),
    ...(book.refereed ? ["--first", firstPlayer(book)] : []),
    ...houseOf(book).flatMap((name) => ["--house", name]),
    ...(hasHits(book) && draft.odds ? ["--odds", draft.odds] : []),
    ...filledIn(book).flatMap(({ name }) => [`--${name}`, wholeNumber(draft[name])]),
  ];
}

/** Returns the draft's first error and the name of the field to focus, or an empty list. */
function firstError(book) {
  if (draft.lineup.players.length < MIN_PLAYERS) return [t("page.new.too-few")];
  if (!firstPlayer(book)) return [t("page.new.say-youngest"), "first"];
  const wrong = filledIn(book).find(({ name }) => !wholeNumber(draft[name]));
  return wrong ? [t("page.new.bad-number", { field: wrong.label }), wrong.name] : [];
}

function focusField(name) {
  const field = document.querySelector(`[name=${name}]`);
  field.closest("details")?.setAttribute("open", "");
  field.focus();
}

/**
 * Sends the gentle boxes that were changed on this screen. A player's limit carries over from
 * earlier games, so the other players are left as they are.
 */
async function setGentle(state) {
  const hasChanged = (name) =>
    isGentle(name) !== isAmong(draft.wereGentle, name) &&
    isGentle(name) !== Object.hasOwn(state.gentle, name);
  const changed = playersOf(state).filter(hasChanged);
  const lines = changed.map((name) => ["gentle", name, ...(isGentle(name) ? [] : ["--off"])]);
  for (const line of lines) await send(line, sameGame(state));
}

async function start(state, book, deals) {
  const { lineup } = draft;
  if (!lineup.seatTyped()) return;
  const [error, field] = firstError(book);
  if (field) focusField(field);
  if (error) return notify(error);
  const first = firstPlayer(book);
  const result = await send(command(book), sameGame(state));
  if (!result) return;
  lineup.rememberForNextTime();
  if (book.youngest_starts) saveSetting("youngest", first);
  if (hasHits(book)) await setGentle(result.state);
  goTo("");
  if (deals) send(["deal"], sameDeal(result.state));
}

/**
 * Keeps the earlier choices unless the table has changed. The lineup is rebuilt, because the chairs
 * may have been aimed since.
 */
function open() {
  if (draft && draft.lineup.begunAt === startingPoint(store.state) && bookOf(draft)) {
    draft.lineup = new Lineup(store.state);
  } else {
    draft = null;
  }
}

export const newGameScreen = { title: () => t("page.new.title"), open, view };
