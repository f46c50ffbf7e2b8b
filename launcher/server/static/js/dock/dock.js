// The dock is the area under the table. It shows only the controls that apply now.

import { actionProps, commandProps } from "../commands.js";
import { h } from "../dom.js";
import { sameGame } from "../expected.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { nameTag } from "../names.js";
import { everyoneIn } from "../phrases.js";
import { isHeld, store } from "../store.js";
import { claimsOf, claimsRow, dueActions } from "./claims.js";
import { faultPanel } from "./fault.js";
import { diePanel, ownCardsPanel, playPanel, startPanel } from "./play.js";
import { questionPanel } from "./questions.js";
import { handBeingScored, scoringPanel } from "./scoring.js";
import { casualPanel, dealerPanel } from "./tiles.js";

/** Given `me`, the player whose seat this phone holds, the dock offers only their moves. */
export function dock(state, book, me) {
  const { question } = store;
  const overflow = overflowProps(`${state.marks.turn} ${question?.title}`);
  // A question hides the controls but they keep their space, so that the seats do not move.
  return h(
    "section.dock",
    { "aria-label": t("page.dock.title"), tabindex: -1, "data-landing": true, ...overflow },
    state.fault && faultPanel(state),
    h("div.controls", { inert: Boolean(question) }, controls(state, book, me)),
    question && questionPanel(state, question),
    moreButtons(),
  );
}

function controls(state, book, me) {
  const { can } = state;
  const newGame = (picture, label) => screenLink("new", picture, label, "primary");
  if (isHeld(state)) {
    const isOpen = ({ props }) => props;
    return book?.refereed && claimsOf(state, book, me).some(isOpen) && claimsRow(state, book, me);
  }
  if (!book) {
    return [
      newGame("plus", t("page.new.title")),
      screenLink("invite", "code", t("page.invite.title")),
    ];
  }
  if (state.winner) {
    return [
      newGame("again", t("page.over.again")),
      screenLink("scores", "chart", t("page.over.scores")),
    ];
  }
  if (state.paused && !handBeingScored(state)) return pausedPanel(state);
  if (can.draw.length) return dealerPanel(state);
  if (can.score.length) return scoringPanel(state, book);
  if (can.start.length) return [startPanel(state, book), dueActions(state, book)];
  if (!book.refereed)
    return [dueActions(state, book), can.out.length > 0 && casualPanel(state, book, me)];
  return [dueActions(state, book), turnPanel(state, book, me), claimsRow(state, book, me)];
}

function turnPanel(state, book, me) {
  if (state.can.roll) return (!me || me === state.turn) && diePanel(state, book);
  return me ? ownCardsPanel(state, book, me) : playPanel(state, book);
}

function screenLink(screen, picture, label, kind) {
  return h("a.button.tall", { href: `#${screen}`, class: kind }, icon(picture), label);
}

const NAME_EM = 7;

/** Offers the ways to go on with a game that is paused because only one player is left. */
function pausedPanel(state) {
  const comeBack = (name) =>
    h(
      "button.button.primary",
      commandProps(["join", name], sameGame(state)),
      t("page.player.return"),
      " ",
      nameTag(name, everyoneIn(state), NAME_EM),
    );
  return h(
    "div.panel",
    { key: "paused" },
    h("div.rejoin-buttons", Object.keys(state.absent).map(comeBack)),
    h(
      "div.options",
      h("a.button", { href: "#players" }, t("page.players.newcomer")),
      h("a.button", { href: "#new" }, t("page.new.title")),
    ),
  );
}

const SLACK_PX = 8; // No control can hide in the dock's own padding.
const MARGIN_PX = 3;
let shownSubject;
const dockElement = () => document.querySelector(".dock");

addEventListener("resize", markOverflow);

/**
 * Returns dock properties that update the More buttons, and scroll to the top when `subject`
 * changes.
 */
function overflowProps(subject) {
  const afterRender = () => {
    if (subject !== shownSubject) dockElement()?.scrollTo(0, 0);
    shownSubject = subject;
    markOverflow();
  };
  return { onscroll: markOverflow, afterRender };
}

/**
 * Draws the More buttons, which scroll the dock when its controls do not fit. They are hidden from
 * screen readers, which can reach every control without them.
 */
function moreButtons() {
  const moreButton = (side, sign) =>
    h(
      "div.more",
      { class: side, "aria-hidden": true, ...actionProps(`more ${side}`, () => scrollPage(sign)) },
      icon("onward"),
      t("page.dock.more"),
    );
  return [moreButton("above", -1), moreButton("below", 1)];
}

function markOverflow() {
  const dock = dockElement();
  if (!dock) return;
  const { scrollTop, scrollHeight, clientHeight } = dock;
  dock.toggleAttribute("data-more-above", scrollTop > SLACK_PX);
  dock.toggleAttribute("data-more-below", scrollHeight - clientHeight - scrollTop > SLACK_PX);
}

/** Scrolls the nearest cut-off control to the opposite edge, so that no control is skipped. */
function scrollPage(sign) {
  const dock = dockElement();
  const boxesOf = (selector) =>
    [...dock.querySelectorAll(selector)].map((one) => one.getBoundingClientRect());
  const [above, below] = boxesOf(".more");
  const controls = boxesOf("button:not([inert] *)");
  const distance =
    sign > 0
      ? controls.find(({ bottom }) => bottom > below.top)?.top - above.bottom
      : below.top - controls.findLast(({ top }) => top < above.bottom)?.bottom;
  dock.scrollBy(0, sign * Math.max((distance || 0) - MARGIN_PX, below.height));
}
