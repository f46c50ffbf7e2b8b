// The photograph of a hand, with a mark on each card that was found. There is no total while a card
// is hidden or unsure. A card that was missed can be added by hand, and then has no `corners`.

import { card, readCard } from "../cards.js";
import { actionProps } from "../commands.js";
import { enterButton, heldBy } from "../dock/scoring.js";
import { h } from "../dom.js";
import { draftOf, setDraft } from "../drafts.js";
import { sameRound } from "../expected.js";
import { capitalized, t } from "../messages.js";
import { PHOTO, photoInput } from "../photo.js";
import { goTo } from "../store.js";

const isAdded = (found) => !found.corners;
// Several cards may be hidden, so whoever adds one by hand must also say that no more are left.
const hasHiddenCard = ({ cards, hidden, isComplete }) =>
  hidden && !(isComplete && cards.some(isAdded));

function view(state, book) {
  const photo = draftOf(PHOTO);
  if (!photo || !state.can.score.includes(photo.player)) {
    return h("div", { afterRender: () => goTo("") });
  }
  const { player, src, cards = [] } = photo;
  const change = (changes) => setDraft(PHOTO, { ...photo, ...changes }, sameRound(state));
  // An unsure card is chosen from the start, so that one tap settles it.
  const chosen = photo.chosen ?? cards.find((found) => !found.card);
  const correct = (name) => {
    const corrected = name ? [{ ...chosen, card: name }] : [];
    change({ cards: cards.flatMap((one) => (one === chosen ? corrected : one)), chosen: null });
  };
  const markOf = (found) =>
    mark(book, found, cards.indexOf(found), found === chosen, () =>
      change({ chosen: found === photo.chosen ? null : found }),
    );
  const add = () => {
    const missed = { card: null, guesses: [] };
    change({ cards: [...cards, missed], chosen: missed, isComplete: false });
  };
  const complete = () => change({ isComplete: true });
  const [seen, added] = [cards.filter((one) => one.corners), cards.filter(isAdded)];
  return [
    h(
      "div.photo",
      h("img", { src, alt: t("page.photo.alt", { player }) }),
      outlines(seen, chosen),
      seen.map(markOf),
    ),
    photo.cards &&
      h(
        "div.photo-added",
        h("button.button", actionProps("add card", add), t("page.photo.add")),
        added.map(markOf),
        hasHiddenCard(photo) &&
          added.some((one) => one.card) &&
          h("button.button", actionProps("complete", complete), t("page.photo.complete")),
      ),
    h("p.photo-status", { role: "status" }, statusText(photo)),
    chosen && corrections(book, chosen, correct),
    h(
      "div.pair.photo-actions",
      h("label.button", t("page.photo.again"), photoInput(state, player)),
      totalButton(state, book, photo),
    ),
  ];
}

function statusText(photo) {
  const { problem, cards } = photo;
  if (!cards) return problem ?? t("page.photo.reading");
  if (hasHiddenCard(photo)) return t("page.photo.hidden");
  if (cards.length === 0) return t("page.photo.empty");
  if (cards.some((found) => !found.card)) return t("page.photo.unsure");
  return `${t("cards", { count: cards.length })}. ${t("page.photo.check")}`;
}

function outlines(cards, chosen) {
  const outline = (found) =>
    h("polygon", {
      points: found.corners.join(" "),
      class: [!found.card && "unsure", found === chosen && "chosen"],
    });
  const props = { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true };
  return h("svg", props, cards.map(outline));
}

/** Draws a button over a card, with a small picture of what it was read as. */
function mark(book, found, place, isChosen, choose) {
  const middle = (axis) => found.corners.reduce((sum, corner) => sum + corner[axis], 0) / 4;
  const read = found.card && readCard(book, found.card);
  const label = read ? capitalized(read.label) : t("page.photo.not-sure");
  return h(
    "button.photo-mark",
    {
      ...actionProps(`mark ${place}`, choose),
      vars: isAdded(found) ? {} : { x: middle(0), y: middle(1) },
      "aria-label": t("page.photo.mark", { number: place + 1, card: label }),
      "aria-pressed": isChosen,
    },
    read ? card("span", book, read) : h("span.card.unsure", "?"),
  );
}

/** Offers the camera's guesses, and then every face. A card's colour does not change its points. */
function corrections(book, { guesses, card: current }, correct) {
  const key = (name) => {
    const read = readCard(book, name);
    const props = actionProps(`correct ${name}`, () => correct(name));
    return card("button", book, read, { ...props, "aria-label": capitalized(read.label) });
  };
  const faces = book.faces.map(({ name }) => name);
  const others = guesses.filter((name) => name !== current);
  const remove = actionProps("no card", () => correct(null));
  return h(
    "div.cards.photo-corrections",
    { role: "group", "aria-label": t("page.photo.which") },
    [...new Set([...others, ...faces])].map(key),
    h("button.button.key-card", remove, t("page.photo.no-card")),
  );
}

function totalButton(state, book, photo) {
  const { player, cards } = photo;
  if (!cards?.length || hasHiddenCard(photo) || cards.some((found) => !found.card)) {
    return h("button.button", { disabled: true }, t("page.photo.no-total"));
  }
  const points = cards.reduce((sum, found) => sum + readCard(book, found.card).face.points, 0);
  const held = heldBy(state, book, player);
  return enterButton(state, { player, draft: PHOTO, keys: cards, points, held });
}

export const photoScreen = { title: () => t("page.photo.label"), parent: "", view };
