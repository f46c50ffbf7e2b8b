// The table's news, as sentences.

export function counted(number, noun) {
  return `${number} ${number === 1 ? noun : plural(noun)}`;
}

export function plural(noun) {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch|sh)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

export function capitalised(words) {
  return words[0].toUpperCase() + words.slice(1);
}

/** "lowest-wins" as "Lowest wins". */
export function spelledOut(name) {
  return capitalised(name.replaceAll("-", " "));
}

export function gameTerms({ edition, target, house }) {
  const special = edition && edition !== "standard" ? [edition] : [];
  return [...special, ...(target ? [`to ${target}`] : []), ...house].map(spelledOut);
}

/** What is owed, with its `unit` in the singular and the table's own `noun` for one. */
export function debtOf({ owes, drink }) {
  const unit = ["hit", "card", "shot"].find((name) => owes?.[`${name}s`]);
  const noun = unit === "shot" ? drink : unit;
  return unit && { player: owes.player, amount: owes[`${unit}s`], unit, noun };
}

export function remarks({ last }) {
  return last?.say ?? [];
}

/** The cards that each player got from the last command, with 0 for a hit that threw none. */
export function cardsReceived({ last }) {
  const received = new Map();
  for (const { do: verb, player, cards } of last?.did ?? []) {
    if (["hit", "throw", "draw"].includes(verb)) {
      received.set(player, (received.get(player) ?? 0) + cards);
    }
  }
  return received;
}

export function news(state) {
  const putBack = (state.last?.did ?? [])
    .filter((step) => step.do === "put-back" && step.cards)
    .map((step) => `${step.player} puts back ${counted(step.cards, "card")}.`);
  const said = remarks(state)
    .filter((line) => line !== state.prompt)
    .map((line) => (/[.!?]$/.test(line) ? line : `${line}.`));
  return [...said, ...putBack, ...(state.busy || state.held ? [] : throwNews(state))].join(" ");
}

function throwNews(state) {
  const received = [...cardsReceived(state)];
  if (received.length > 2) {
    const cards = received.reduce((sum, [, number]) => sum + number, 0);
    return [`${counted(cards, "card")} to ${received.length} players.`];
  }
  return received.map(([player, cards]) => {
    if (!cards) return player ? `No cards for ${player}.` : "No cards.";
    const amount = `${state.estimated ? "about " : ""}${counted(cards, "card")}`;
    return player ? `${player} gets ${amount}.` : `${capitalised(amount)}.`;
  });
}

/** Who `deal` would throw cards to. */
export function dealtTo({ deal_to, seats }) {
  return `to ${deal_to.length === seats.length ? "everyone" : deal_to.join(", ")}`;
}
