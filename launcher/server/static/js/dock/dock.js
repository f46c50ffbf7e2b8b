// The controls under the thumb: only those that apply now.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { isHeld, store } from "../store.js";
import { t } from "../words.js";
import { casualPanel } from "./casual.js";
import { chores, claimsOf, claimsRow } from "./claims.js";
import { dealerPanel } from "./dealer.js";
import { faultPanel } from "./fault.js";
import { overflowCues, watchesOverflow } from "./overflow.js";
import { pausedPanel } from "./paused.js";
import { diePanel, playPanel, startPanel } from "./play.js";
import { questionPanel } from "./questions.js";
import { handBeingScored, scoringPanel } from "./scoring.js";

export function dock(state, book) {
  const { question } = store;
  const overflow = watchesOverflow(`${state.marks.turn} ${question?.title}`);
  // A question covers the controls, which keep their room, so that the seats stay where they are.
  return h(
    "section.dock",
    { "aria-label": t("page.dock.title"), tabindex: -1, "data-landing": true, ...overflow },
    state.fault && faultPanel(state),
    h("div.controls", { inert: Boolean(question) }, controls(state, book)),
    question && questionPanel(state, question),
    overflowCues(),
  );
}

function controls(state, book) {
  const { can } = state;
  const newGame = (picture, label) => link("new", picture, label, "primary");
  if (isHeld(state)) {
    const isOpen = ({ props }) => props;
    return book?.refereed && claimsOf(state, book).some(isOpen) && claimsRow(state, book);
  }
  if (!book) {
    return [newGame("plus", t("page.new.title")), link("invite", "code", t("page.invite.title"))];
  }
  if (state.winner) {
    return [newGame("again", t("page.over.again")), link("scores", "chart", t("page.over.scores"))];
  }
  if (state.paused && !handBeingScored(state)) return pausedPanel(state);
  if (can.draw.length) return dealerPanel(state);
  if (can.score.length) return scoringPanel(state, book);
  if (can.start.length) return [startPanel(state, book), chores(state, book)];
  if (!book.refereed) return [chores(state, book), can.out.length > 0 && casualPanel(state, book)];
  const panel = can.roll ? diePanel(state, book) : playPanel(state, book);
  return [chores(state, book), panel, claimsRow(state, book)];
}

function link(screen, picture, label, kind) {
  return h("a.button.tall", { href: `#${screen}`, class: kind }, icon(picture), label);
}
