// The fields that choose a blackjack game. The server lists the rules and reads the shorthand.

import { upload } from "./api.js";
import { field, h, select } from "./dom.js";

const NAMED_GAME = "Named game"; // the menu of presets, whose rules any other token would override

/**
 * @param {any} catalogue
 * @param {string} game the shorthand to start from
 * @returns {{element: Element, read: () => Promise<object>}}
 */
export function gameFields(catalogue, game) {
  const text = h("input", { value: game, spellcheck: "false", required: true, oninput: () => showTokens() });
  const words = () => text.value.toUpperCase().split(/[\s,]+/);
  const menus = Object.entries(catalogue.rules).map(([name, tokens]) => {
    const menu = select([["", "usual"], ...Object.entries(tokens).map(([token, meaning]) => [token, meaning])], {
      oninput: () => {
        const startsAfresh = name === NAMED_GAME && menu.value !== "";
        const kept = startsAfresh ? [] : words().filter((word) => !Object.hasOwn(tokens, word));
        text.value = [...kept, menu.value].join(" ").trim();
        showTokens();
      },
    });
    return { name, tokens, menu };
  });
  const showTokens = () => menus.forEach(({ tokens, menu }) => (menu.value = words().find((word) => Object.hasOwn(tokens, word)) ?? ""));
  showTokens();

  const deck = select([["", "the game's own"], ...catalogue.decks.map((name) => [name, name])]);
  const file = h("input", { type: "file", accept: ".csv,.txt,.xlsx" });
  const more = [...menus.map(({ name, menu }) => field(name, menu)), field("Deck", deck), field("Or a deck file", file)];
  return {
    element: h("div.stack", {}, field("Rules", text), h("details", {}, h("summary", {}, "Choose rules and cards"), h("div.fields", {}, more))),
    read: async () => ({ game: text.value, deck: deck.value || null, deck_file: file.files[0] ? await upload(file.files[0]) : null }),
  };
}

/** @param {() => Promise<any>} submit @param {...any} children @returns {HTMLFormElement} */
export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    if (!event.target.hasAttribute("aria-busy")) submit();
  };
  return h("form.stack", { onsubmit }, children, h("p.problem", { role: "alert" }));
}
