// The players and chairs on the new game screen. "Regulars" are names that this phone remembers.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { isSameName, nameError, shortName, splitNames } from "../names.js";
import { loadSetting, saveSetting } from "../storage.js";
import { notify, update } from "../store.js";
import { chairPicture } from "./chairs.js";
import { fieldset, MAX_NAME_LENGTH, MAX_PLAYERS, textInput } from "./fields.js";

const MAX_REGULARS = 16;
const STORAGE_KEY = "unstarted lineup";
const NAME_EM = 6.5;

/** Returns a key that changes when the table's game or its last seating changes. */
export const startingPoint = ({ marks, lineup }) => JSON.stringify([marks.game, lineup]);

/**
 * The seating being edited for a new game. It resumes this phone's unfinished edit if the table has
 * not changed since, and otherwise starts from the table's last seating. With no calibrated chairs,
 * it has one chair for each player.
 */
export class Lineup {
  chosen = null; // This is the chair of the player who is being moved.

  constructor(state) {
    this.begunAt = startingPoint(state);
    const left = loadSetting(STORAGE_KEY, null);
    const isResumed = left?.begunAt === this.begunAt;
    const { players = [], chairs, typed = "" } = (isResumed ? left : state.lineup) ?? {};
    this.typed = typed;
    this.calibrated = state.calibrated_chairs.length;
    this.chairs = Array(this.calibrated).fill(null);
    this.usualChairs = new Map(loadSetting("chairs", []));
    players.forEach((name, place) => chairs?.[place] && this.usualChairs.set(name, chairs[place]));
    players.forEach((name) => this.seat(name));
    const known = [...(state.lineup?.players ?? []), ...loadSetting("regulars", [])];
    this.regulars = [...new Set([...players, ...known, ...(left?.players ?? [])])];
  }

  get players() {
    return this.chairs.filter(Boolean);
  }

  /** Returns each player's chair number, or null if the players are to be spread evenly. */
  get chairNumbers() {
    if (this.chairs.length > this.calibrated) return null;
    return this.players.map((name) => this.chairs.indexOf(name) + 1);
  }

  seat(name) {
    if (this.players.length === MAX_PLAYERS)
      return notify(t("page.new.full", { count: MAX_PLAYERS }));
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

  /** Seats the names typed in the box. If one cannot be seated, it says why and returns false. */
  seatTyped() {
    const left = splitNames(this.typed).filter((typed) => {
      const error = nameError(typed, this.players);
      if (error) notify(error);
      if (error || !this.seat(typed)) return true;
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

  /** Stores the edit and redraws, so that neither Back nor a reload loses a name. */
  changed() {
    const { begunAt, players, chairNumbers: chairs, typed } = this;
    saveSetting(STORAGE_KEY, { begunAt, players, chairs, typed });
    update();
  }

  rememberForNextTime() {
    const { players, chairNumbers, usualChairs } = this;
    const regulars = [...new Set([...players, ...this.regulars])].slice(0, MAX_REGULARS);
    chairNumbers?.forEach((number, place) => usualChairs.set(players[place], number));
    saveSetting(STORAGE_KEY, null);
    saveSetting("regulars", regulars);
    saveSetting(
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
    maxlength: MAX_PLAYERS * MAX_NAME_LENGTH,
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
      h("bdi.name", shortName(name, regulars, NAME_EM)),
    );
  };
  return fieldset(
    t("page.new.players"),
    "form",
    h(
      "div.add-name",
      box,
      h("button.button", { onclick: () => lineup.seatTyped() }, t("page.new.add")),
    ),
    h("div.regulars", regulars.map(regular)),
    chairPicture(chairs, { chosen, middle, onTap: (place) => lineup.tapChair(place) }),
    calibrated > 0 &&
      !lineup.chairNumbers &&
      h("p.hint", t("page.new.few-chairs", { count: calibrated })),
  );
}
