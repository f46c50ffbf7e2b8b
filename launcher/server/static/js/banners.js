// What must be seen on whichever screen is up.

import { does, sends } from "./commands.js";
import { fixAfter } from "./dock/fix.js";
import { h } from "./dom.js";
import { sameUndo } from "./expected.js";
import { icon } from "./icons.js";
import { groupedByAmount } from "./phrases.js";
import { endStopping } from "./stop.js";
import { store, update } from "./store.js";
import { listed, t } from "./words.js";

export function connectionTrouble() {
  return h(
    "div.trouble",
    { role: "alert" },
    store.connection === "offline" && t("page.connection.offline"),
    store.connection === "locked-out" && t("page.connection.locked-out"),
  );
}

/** A screen covers the table, where a fault has its panel. This says so, and leads back there. */
export function faultBehindScreen({ fault, advice }) {
  return (
    fault &&
    h(
      "div.fault-banner",
      { role: "alert" },
      h("a", { href: "#" }, icon("warning"), h("span", null, advice), icon("onward")),
    )
  );
}

/** What an undo has left for people to do with their hands. */
export function toPutBack(state) {
  const putBack = ([names, count]) => {
    const cards = t("cards", { count });
    if (names.length === state.seats.length) return t("page.put-back.all", { cards });
    return names.length > 1
      ? t("page.put-back.each", { names: listed(names), cards })
      : t("page.put-back.one", { player: names[0], cards });
  };
  const giveBack = ([giver, receiver]) => t("page.put-back.pass", { giver, receiver });
  const passes = listed(Object.entries(state.give_back).map(giveBack));
  const names = Object.keys(state.put_back);
  const tasks = [
    ...(state.counted
      ? groupedByAmount(state.put_back).map(putBack)
      : [names.length > 0 && t("page.put-back.guessed", { names: listed(names) })]),
    passes && t("page.put-back.hands", { passes }),
  ].filter(Boolean);
  return (
    tasks.length > 0 &&
    h(
      "div.put-back",
      null,
      h("p", { role: "alert", tabindex: 0 }, tasks.join(" ")),
      h("button.button", sends(["done"], sameUndo(state)), t("page.put-back.done")),
    )
  );
}

export function notices(state) {
  const { text, code } = store.notice ?? {};
  const fix = fixAfter(state, code);
  return h(
    "div.notices",
    { role: "alert" },
    text &&
      h(
        "div.notice",
        does("notice", () => update({ notice: null })),
        h("p", null, text),
        fix && h("button.button", fix, t("page.fix.title")),
      ),
  );
}

export function stopAlarm() {
  return (
    store.stopUnanswered &&
    h(
      "div.stop-alarm",
      { role: "alert" },
      icon("warning"),
      h("h2", null, t("page.stop.alarm")),
      h("p", null, t("page.stop.trying")),
      h("button.button", { onclick: endStopping }, t("page.stop.dismiss")),
    )
  );
}
