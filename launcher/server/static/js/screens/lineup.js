// The players of a new game, each on a chair.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { isSameName, namesIn, objectionTo, shortName } from "../names.js";
import { recall, remember } from "../prefs.js";
import { notify, update } from "../store.js";
import { t } from "../words.js";
import { chairPicture } from "./chairs.js";
import { group, LONGEST_NAME, MOST_PLAYERS, textInput } from "./fields.js";

const MOST_REGULARS = 16;
const UNSTARTED = "unstarted lineup";
const NAME_EM = 6.5;

/** Changes whenever a new game would begin from something else than it would now. */
export const startingPoint = ({ marks, lineup }) => JSON.stringify([marks.game, lineup]);

/**
 * It begins as this phone left it, if the table is as it was then, and otherwise as the table last
 * sat. With no calibrated chairs, there is one for each player.
 */
export class Lineup {
  chosen = null; // the chair of somebody who is being moved

  constructor(state) {
    this.begunAt = startingPoint(state);
    const left = recall(UNSTARTED, null);
    const isResumed = left?.begunAt === this.begunAt;
    const { players = [], chairs, typed = "" } = (isResumed ? left : state.lineup) ?? {};
    this.typed = typed;
    this.calibrated = state.calibrated_chairs.length;
    this.chairs = Array(this.calibrated).fill(null);
    this.usualChairs = new Map(recall("chairs", []));
    players.forEach((name, place) => chairs?.[place] && this.usualChairs.set(name, chairs[place]));
    players.forEach((name) => this.seat(name));
    const known = [...(state.lineup?.players ?? []), ...recall("regulars", [])];
    this.regulars = [...new Set([...players, ...known, ...(left?.players ?? [])])];
  }

  get players() {
    return this.chairs.filter(Boolean);
  }

  /** Everyone's chair, or null if the players are to be spread evenly. */
  get chairNumbers() {
    if (this.chairs.length > this.calibrated) return null;
    return this.players.map((name) => this.chairs.indexOf(name) + 1);
  }

  seat(name) {
    if (this.players.length === MOST_PLAYERS)
      return notify(t("page.new.full", { count: MOST_PLAYERS }));
    const usual = this.usualChairs.get(name) - 1;
    const free = this.chairs[usual] === null ? usual : this.chairs.indexOf(null);
    this.chairs[free < 0 ? this.chairs.length : free] = name;
    return name;
  }

  unseat(name) {
    const place = this.chairs.indexOf(name);
    if (this.chairNumbers) this.chairs[place] = null;
    else this.chairs.splice(place, 1);
    this.chosen = null;
  }

  /** Seat whoever is typed in the box. Returns false, and says why, if somebody is left in it. */
  seatTyped() {
    const left = namesIn(this.typed).filter((typed) => {
      const objection = objectionTo(typed, this.players);
      if (objection) notify(objection);
      if (objection || !this.seat(typed)) return true;
      const known = this.regulars.findIndex((name) => isSameName(name, typed));
      this.regulars[known < 0 ? this.regulars.length : known] = typed;
      return false;
    });
    this.typed = left.join(", ");
    this.changed();
    return !left.length;
  }

  tapChair(place) {
    const { chairs, chosen } = this;
    if (chosen !== null) [chairs[place], chairs[chosen]] = [chairs[chosen], chairs[place]];
    this.chosen = chosen === null && chairs[place] ? place : null;
    this.changed();
  }

  /** Every change is stored at once, so that neither Back nor a reload loses a name. */
  changed() {
    const { begunAt, players, chairNumbers: chairs, typed } = this;
    remember(UNSTARTED, { begunAt, players, chairs, typed });
    update();
  }

  rememberForNextTime() {
    const { players, chairNumbers, usualChairs } = this;
    const regulars = [...new Set([...players, ...this.regulars])].slice(0, MOST_REGULARS);
    chairNumbers?.forEach((number, place) => usualChairs.set(players[place], number));
    remember(UNSTARTED, null);
    remember("regulars", regulars);
    remember(
      "chairs",
      [...usualChairs].filter(([name]) => regulars.includes(name)),
    );
  }
}

export function lineupFields(lineup) {
  const { players, regulars, chosen, calibrated } = lineup;
  const chairs = lineup.chairs.map((player, place) => ({
    number: place + 1,
    player,
    color: players.indexOf(player),
  }));
  const moving = chosen === null ? t("page.chairs.tap-one") : t("page.chairs.tap-other");
  const middle = players.length ? moving : t("page.chairs.nobody");
  const oninput = (event) => {
    lineup.typed = event.target.value;
    lineup.changed();
  };
  const box = textInput({
    "aria-label": t("page.new.name"),
    placeholder: t("page.new.name"),
    enterkeyhint: "next",
    maxlength: MOST_PLAYERS * LONGEST_NAME,
    value: lineup.typed,
    oninput,
    onkeydown: (event) => event.key === "Enter" && !event.isComposing && lineup.seatTyped(),
  });
  // Each name keeps its button, in or out, so that a second tap cannot land on somebody else.
  const regular = (name) => {
    const plays = players.includes(name);
    const onclick = () => {
      if (plays) lineup.unseat(name);
      else lineup.seat(name);
      lineup.changed();
    };
    const props = {
      onclick,
      "aria-label": t("page.new.plays", { player: name }),
      "aria-pressed": plays,
    };
    return h(
      "button.button",
      props,
      icon(plays ? "tick" : "plus"),
      h("bdi.name", null, shortName(name, regulars, NAME_EM)),
    );
  };
  return group(
    t("page.new.players"),
    "form",
    h(
      "div.add-name",
      null,
      box,
      h("button.button", { onclick: () => lineup.seatTyped() }, t("page.new.add")),
    ),
    h("div.regulars", null, regulars.map(regular)),
    chairPicture(chairs, { chosen, middle, onTap: (place) => lineup.tapChair(place) }),
    calibrated > 0 &&
      !lineup.chairNumbers &&
      h("p.hint", null, t("page.new.few-chairs", { count: calibrated })),
  );
}
