// What must always be in view at a table: a line about the position, the board, the moves, and the way through the game.
// Each has a fixed height, so that no button moves.

import { h } from "../core/draw.js";
import { problemOf } from "../parts/answers.js";
import { button, keyCap } from "../parts/controls.js";
import { seatName } from "./kinds.js";
import { DELAYS_MS, isOver } from "./play.js";

/** @import { NodeOut } from "#api" */
/** @import { Content } from "../core/draw.js" */
/** @import { Typed } from "../parts/fields.js" */
/** @import { Scene } from "./kinds.js" */
/** @import { Play } from "./play.js" */

/**
 * @param {Play} play
 * @param {Pick<Scene, "wager" | "hinted"> & {review: () => void}} fromView
 */
export function drawStage(play, { wager, hinted, review }) {
  const { value, earlier, error } = play.answer;
  const position = error ? undefined : (value ?? earlier);
  /** @type {Scene | undefined} */
  const scene = position && {
    table: play.game.table,
    position,
    inInterlude: play.interludeAt(position) !== null,
    considered: play.considered,
    hinted,
    wager,
    move: play.canMove ? (move) => play.move(move) : null,
    consider: (move) => Object.assign(play, { considered: move }),
  };
  const board = { role: "group", "aria-label": "Board", tabindex: 0, "aria-busy": !value };
  const leave = () => play.backToGame();
  return [
    drawBanner(play, position),
    h(
      "div.board",
      { ...board, classes: { aside: play.game.isInSideLine && !play.puzzles } },
      scene && play.kind.drawBoard(scene),
    ),
    h(
      `div.moves.${play.kind.name}`,
      { role: "group", "aria-label": "Your choices", tabindex: -1 },
      scene && drawMoves(play, scene, review),
    ),
    h(
      "div.transport",
      { role: "group", "aria-label": "Through the game", tabindex: -1 },
      play.puzzles?.drawButtons(leave, (node, move) => play.playOut(node, move)),
      !play.puzzles && drawTransport(play),
    ),
  ];
}

/**
 * @param {Play} play
 * @param {Scene} scene
 * @param {() => void} review
 */
function drawMoves(play, scene, review) {
  const look = { isPrimary: true, once: true, classes: { onward: true } };
  if (isOver(scene.position)) return button("See the review", review, { key: "review", ...look });
  if (!scene.inInterlude) return play.kind.drawMoves(scene);
  const label = ["Next round", keyCap("n")];
  return button(label, () => play.endInterlude(), { key: "interlude", "aria-keyshortcuts": "n", ...look });
}

/**
 * @param {Play} play
 * @param {NodeOut | undefined} position
 */
function drawBanner(play, position) {
  const problem = problemOf(play.answer) ?? problemOf({ error: play.moving.error, retry: () => play.toggle() });
  const { game } = play;
  const isElsewhere = game.at !== game.table.main && !play.puzzles && play.previewed === null;
  const isAside = isElsewhere && game.isInSideLine;
  const isEarlier = isElsewhere && !isAside;
  /** @type {Content} */
  const buttons = isAside && [
    button("Back to the game", () => play.backToGame(), { isPrimary: true }),
    button("Keep", () => play.moving.run(() => play.game.makeMainLine()), {
      "aria-label": "Keep this line as the game",
      title: "Keep this line as the game",
    }),
  ];
  const story = position && !play.puzzles && h("span.unseen", {}, position.step.lines.join(" "));
  const words = h(
    "p",
    { role: "status" },
    story,
    isAside && h("b", {}, "Side line. "),
    isEarlier && h("b", {}, "Looking back. "),
    position && wordsAt(play, position),
  );
  const marked = isAside || play.puzzles || play.previewed !== null;
  return h("div.banner", { classes: { marked }, tabindex: -1 }, problem ?? [words, buttons]);
}

/**
 * @param {Play} play
 * @param {NodeOut} position
 */
function wordsAt(play, position) {
  if (play.puzzles) return play.puzzles.words;
  if (play.previewed !== null) return `A preview of round ${position.step.round}. Click to go there.`;
  if (isOver(position)) return play.kind.outcome?.(position) ?? "The game is over.";
  const interlude = play.interludeAt(position);
  if (interlude) return interlude;

  const { table } = play.game;
  const { mover } = position;
  if (mover === null) return play.waitsForPerson(position) ? "Place your bet, and deal." : "Ready to deal.";
  if (table.people[mover]) return seatName(table, mover) === "You" ? "Your move." : `Seat ${mover + 1} is to move.`;
  const turn = `Seat ${mover + 1} (${seatName(table, mover)}) is to move.`;
  return play.mode === "paused" && !play.game.isInSideLine ? `${turn} Try a move for it, or press Play.` : turn;
}

/** @param {Play} play */
function drawTransport(play) {
  /**
   * @param {string} name
   * @param {string} sign
   * @param {() => void} act
   */
  function step(name, sign, act) {
    return button(sign, act, { "aria-label": name, title: name });
  }
  /** @param {Typed} event */
  const oninput = ({ target }) => Object.assign(play.preferences, { speed: target.value });
  const speed = { type: "range", min: 0, max: DELAYS_MS.length - 1, value: String(play.preferences.speed), oninput };
  return [
    step("To the start", "«", () => play.go(0)),
    step("Step back", "‹", () => play.back()),
    button(play.mode === "paused" ? "Play" : "Pause", () => play.toggle(), { classes: { toggle: true } }),
    step("Step forward", "›", () => play.forward()),
    step("To the end of the game", "»", () => play.backToGame()),
    h("label.speed", {}, h("span", {}, "Speed"), h("input", speed)),
  ];
}
