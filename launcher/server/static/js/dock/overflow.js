// The cues that say that the dock has more controls than fit, and scroll to them when tapped.

import { does } from "../commands.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../words.js";

const SLACK_PX = 8; // No control can hide in the dock's own padding.
const MARGIN_PX = 3;
let shownSubject;
const dockElement = () => document.querySelector(".dock");

addEventListener("resize", markOverflow);

/** The dock's properties that keep its cues up to date. A new `subject` is shown from its top. */
export function watchesOverflow(subject) {
  const afterRender = () => {
    if (subject !== shownSubject) dockElement()?.scrollTo(0, 0);
    shownSubject = subject;
    markOverflow();
  };
  return { onscroll: markOverflow, afterRender };
}

/** They are hidden from a screen reader, which reaches every control without them. */
export function overflowCues() {
  const cue = (side, sign) =>
    h(
      "div.more",
      { class: side, "aria-hidden": true, ...does(`more ${side}`, () => scrollPage(sign)) },
      icon("onward"),
      t("page.dock.more"),
    );
  return [cue("above", -1), cue("below", 1)];
}

function markOverflow() {
  const dock = dockElement();
  if (!dock) return;
  const { scrollTop, scrollHeight, clientHeight } = dock;
  dock.toggleAttribute("data-more-above", scrollTop > SLACK_PX);
  dock.toggleAttribute("data-more-below", scrollHeight - clientHeight - scrollTop > SLACK_PX);
}

/** Brings the nearest control that is cut off to the far side, so that none is passed over. */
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
