// The dialog that starts a game.

import { attempt } from "./api.js";
import { checkbox, field, fill, h, select } from "./dom.js";
import { form, gameFields } from "./rules.js";

export const FIRST_GAMES = {
  blackjack: { game: "6D H17 DAS LS", players: ["human", "basic"] },
  lasvegas: { game: "lasvegas", players: ["human", "strong", "greedy", "random"] },
};

/** @param {"blackjack" | "lasvegas"} kind @param {any} catalogue @param {(request: object) => Promise<any>} start */
export function setupDialog(kind, catalogue, start) {
  const first = FIRST_GAMES[kind];
  const rules = kind === "blackjack" ? gameFields(catalogue, first.game) : null;
  const neutral = checkbox("Neutral dice, for up to four seats", {});
  const seats = Array.from({ length: rules ? 7 : 5 }, (_, at) => ({
    player: select(catalogue.players[kind].map((name) => [name, name === "human" ? "a person" : name]), { value: first.players[at] ?? first.players[1] }),
    settings: h("input", { placeholder: "key=value", "aria-label": `Settings of seat ${at + 1}`, spellcheck: "false" }),
  }));
  const list = h("div.fields");
  const showSeats = () => fill(list, seats.slice(0, +count.value).map((seat, at) => h("div.stack", {}, field(`Seat ${at + 1}`, seat.player), seat.settings)));
  const count = select(seats.map((_, at) => String(at + 1)).slice(rules ? 0 : 1), { value: String(first.players.length), onchange: showSeats });
  const seed = h("input", { type: "number", min: 0, placeholder: "secret" });
  showSeats();

  async function submit() {
    const game = rules ? await rules.read() : { game: `lasvegas:neutral=${neutral.firstChild.checked}` };
    const players = seats.slice(0, +count.value).map(({ player, settings }) => [player.value, settings.value.trim()].filter(Boolean).join(":"));
    await start({ ...game, players, seed: seed.value ? +seed.value : null });
    dialog.close();
  }

  const body = form(
    () => attempt(submit, body),
    h("h1", {}, "New game"),
    rules?.element ?? neutral,
    h("div.fields", {}, field("Seats", count), field("Seed", seed)),
    list,
    h("div.row", {}, h("button.primary", {}, "Start"), h("button", { type: "button", onclick: () => dialog.close() }, "Cancel")),
  );
  const dialog = h("dialog", { "aria-label": "New game" }, body);
  return dialog;
}
