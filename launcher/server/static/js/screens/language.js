// This phone's language.

import { connect } from "../connection.js";
import { chooseLanguage, chosenLanguage, languageNames, t } from "../words.js";
import { group, option } from "./fields.js";

function view() {
  const choice = ([language, name]) => {
    const onchange = () => {
      chooseLanguage(language);
      connect();
    };
    const checked = language === chosenLanguage();
    return option({ type: "radio", name: "language", checked, onchange }, name);
  };
  const choices = [["", t("page.language.automatic")], ...Object.entries(languageNames())];
  return group(t("page.language.this-phone"), "form", choices.map(choice));
}

export const languageScreen = { title: () => t("page.language.title"), view };
