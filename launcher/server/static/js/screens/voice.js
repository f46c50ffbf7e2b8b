// How much the table's voice says, how loudly, and whether this screen speaks for it.

import { send } from "../commands.js";
import { connect } from "../connection.js";
import { h } from "../dom.js";
import { canSpeak, letTvSpeak, tvSpeaks } from "../speech.js";
import { t } from "../words.js";
import { group, option, stepper } from "./fields.js";

const VOLUME_STEP = 10;
const LOUDEST = 100;

function view({ sound }) {
  const level = (name, title, detail) => {
    const onchange = () => send(["sound", "--level", name]);
    const input = { type: "radio", name: "level", checked: name === sound.level, onchange };
    return option(input, title, detail);
  };
  const onChange = (nudged) => {
    const volume = sound.volume + VOLUME_STEP * (nudged - sound.volume);
    send(["sound", "--volume", Math.max(0, Math.min(volume, LOUDEST))]);
  };
  const onchange = () => {
    letTvSpeak(!tvSpeaks());
    connect();
  };
  const label = t("page.voice.volume");
  return [
    group(
      t("page.voice.level"),
      "form",
      level("caller", t("page.voice.caller"), t("page.voice.caller.text")),
      level("quiet", t("page.voice.quiet"), t("page.voice.quiet.text")),
      level("off", t("page.voice.off")),
    ),
    h(
      "div.counter",
      null,
      h("b", null, label),
      stepper(sound.volume, { label, least: 0, most: LOUDEST, onChange }),
    ),
    canSpeak() &&
      group(
        t("page.voice.this-screen"),
        "form",
        option(
          { type: "checkbox", checked: tvSpeaks(), onchange },
          t("page.voice.tv"),
          t("page.voice.tv.text"),
        ),
      ),
  ];
}

export const voiceScreen = { title: () => t("page.voice.title"), view };
