// The menu links to every other screen. A new screen needs a tile here, and a line in shell.js.

import { actionProps, send } from "../commands.js";
import { askWhatIsOnTop } from "../dock/fix.js";
import { h } from "../dom.js";
import { sameGame } from "../expected.js";
import { icon } from "../icons.js";
import { t } from "../messages.js";
import { isMuted, toggleMuted } from "../sounds.js";
import { goTo, notify, update } from "../store.js";
import { cancelConfirmation, confirmButton } from "./fields.js";

function view(state, book) {
  const link = (screen, picture, label) =>
    h("a.tile", { href: `#${screen}` }, icon(picture), label);
  const tile = (props, picture, label) => h("button.tile", props, icon(picture), label);
  const when = (applies, props) => ({ ...props, disabled: !applies });
  const fix = actionProps("fix", () => askWhatIsOnTop(state));
  const end = async () => (await send(["new", "free"], sameGame(state))) && goTo("");
  const reload = async () => {
    const result = await send(["reload"], sameGame(state));
    if (result) notify(result.say.join(" "));
  };
  const mute = () => {
    toggleMuted();
    update();
  };
  return [
    h(
      "div.tiles",
      link("new", "plus", t("page.new.title")),
      link("players", "people", t("page.players.title")),
      link("sit", "seat", t("page.sit.title")),
      link("scores", "chart", t("page.scores.title")),
      tile(when(state.can.set, fix), "custom", t("page.fix.title")),
      tile(
        when(book && !state.winner, actionProps("reload", reload)),
        "discard-all",
        t("page.menu.reloaded"),
      ),
      link("rules", "book", t("page.rules.title")),
      state.wiring !== "none" && link("buttons", "card", t("page.buttons.title")),
      link("history", "clock", t("page.history.title")),
      link("invite", "code", t("page.invite.title")),
      link("tv", "tv", t("page.menu.tv")),
      isMuted()
        ? tile({ onclick: mute }, "muted", t("page.menu.muted"))
        : tile({ onclick: mute }, "sound", t("page.menu.sound")),
      link("voice", "speech", t("page.voice.title")),
      link("language", "globe", t("page.language.title")),
      link("settings", "gear", t("page.settings.title")),
      state.has_daemon && link("checkup", "pulse", t("page.checkup.title")),
      state.has_daemon && link("setup", "flag", t("page.setup.title")),
      state.can_switch_off && link("updates", "again", t("page.updates.title")),
      state.angle !== null && link("aim", "extreme-hit", t("page.aim.title")),
      link("camera", "camera", t("page.camera.title")),
      state.sim && link("simulator", "sliders", t("page.sim.title")),
    ),
    book && confirmButton(t("page.menu.end"), t("page.menu.end-yes"), sameGame(state), end),
    state.can_switch_off &&
      confirmButton(t("page.power.off"), t("page.power.off-yes"), {}, () => send(["switch-off"])),
  ];
}

export const menuScreen = { title: () => t("page.menu.title"), open: cancelConfirmation, view };
