// Turns parts of the state into text in the phone's language.

import { formatDrinks, formatList, hasMessage, t } from "./messages.js";
import { cardsReceived, playersOf } from "./store.js";

// These events are left out of the news line. Throws are summarised separately, and the others are
// shown elsewhere on the page.
const NOT_NEWS = ["hit", "throw", "thrown", "drawn-by-hand", "put-back", "fault", "aimed"];
const TASKS = ["press-by-hand", "take-by-hand"];
const MAX_THROWS_LISTED = 2;

// A past game may have been played with an edition or a rule that is no longer installed.
const titleOr = (id, name) => (hasMessage(id) ? t(id) : name);
export const editionTitle = (name) => titleOr(`edition.${name}.title`, name);
export const houseRuleTitle = (name) => titleOr(`house.${name}.title`, name);
export const colorName = (color) => t(`color.${color}`);

export function dieFaceName(book, face) {
  return book.colors.includes(face) ? colorName(face) : t(`die.${face}`);
}

export function gameOptionLabels({ edition, target, house, odds }) {
  return [
    edition && edition !== "standard" && editionTitle(edition),
    target && t("page.terms.target", { target }),
    ...house.map(houseRuleTitle),
    odds && t("terms.odds", { odds: t(`odds.${odds}`) }),
  ].filter(Boolean);
}

/** Returns the names of the players, followed by those who have left. */
export const everyoneIn = (state) => [...playersOf(state), ...Object.keys(state.absent)];

export const keepsPoints = ({ tally }) => tally === "points";

export function pendingPenalty(state) {
  const { player, hits, cards, shots } = state.owes ?? {};
  if (hits) return { player, amount: hits, unit: "hits", words: t("hits", { count: hits }) };
  if (cards) return { player, amount: cards, unit: "cards", words: t("cards", { count: cards }) };
  return shots && { player, amount: shots, unit: "shots", words: formatDrinks(state, shots) };
}

/** Returns the big button's label. A penalty that is not in hits is named, as in "Take 4 cards". */
export function pressLabel(penalty) {
  const isTaken = penalty && penalty.unit !== "hits";
  return isTaken ? t("page.bar.take", { debt: penalty.words }) : t("page.bar.press");
}

/** Says who would get cards from `deal`, such as "to everyone". */
export function dealtTo(state) {
  const toAll = state.deal_to.length === playersOf(state).length;
  return toAll ? t("page.deal.to-all") : t("page.deal.to", { names: formatList(state.deal_to) });
}

/** Turns `{Ana: 7, Ben: 7, Cy: 2}` into `[[["Ana", "Ben"], 7], [["Cy"], 2]]`. */
export function groupedByAmount(amounts) {
  const names = Object.keys(amounts);
  const having = (amount) => names.filter((name) => amounts[name] === amount);
  return [...new Set(Object.values(amounts))].map((amount) => [having(amount), amount]);
}

export function news(state) {
  const events = state.last?.events ?? [];
  const isNews = ({ type, guessed }) =>
    !TASKS.includes(type) && (!NOT_NEWS.includes(type) || (type === "thrown" && guessed));
  const texts = events.filter(isNews).map(({ text }) => text);
  const said = texts
    .filter((text, place) => text && text !== state.prompt && text !== texts[place - 1])
    .map((text) => (/[.!?]$/.test(text) ? text : `${text}.`));
  const skipsThrows = state.busy || state.held || events.some(({ type }) => TASKS.includes(type));
  return [...said, ...(skipsThrows ? [] : throwNews(state))].join(" ");
}

function throwNews(state) {
  const received = [...cardsReceived(state)];
  if (received.length > MAX_THROWS_LISTED) {
    const total = received.reduce((sum, [, cards]) => sum + cards, 0);
    return [t("page.news.many", { cards: t("cards", { count: total }), count: received.length })];
  }
  return received.map(([player, count]) => {
    if (!count) return player ? t("page.news.none-for", { player }) : t("page.news.none");
    const counted = t("cards", { count });
    const cards = state.estimated ? t("page.news.about", { cards: counted }) : counted;
    return player ? t("page.news.gets", { player, cards }) : t("page.news.thrown", { cards });
  });
}
