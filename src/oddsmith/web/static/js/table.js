// A game at either table: the board, its controls, autoplay and the keyboard.

import { api, attempt, download, upload } from "./api.js";
import * as blackjack from "./blackjack.js";
import { fill, h } from "./dom.js";
import { hintsPanel } from "./hints.js";
import * as lasvegas from "./lasvegas.js";
import { drawLog } from "./log.js";
import { drawReview } from "./review.js";
import { FIRST_GAMES, setupDialog } from "./setup.js";
import { Timeline } from "./timeline.js";

const DELAYS = [2400, 1500, 900, 450, 150, 0];

/** @param {Element} root @param {{name: "blackjack" | "lasvegas", signal: AbortSignal, catalogue: any}} context */
export async function tableView(root, { name, signal, catalogue }) {
  const kind = { blackjack, lasvegas }[name];
  let timeline, timer, retrying;
  let [playing, busy, reviewing, seat] = [true, false, false, 0];
  const wager = { amount: 5, limits: catalogue.bets };

  const board = h("div");
  const controls = h("div.row.controls", { role: "group", "aria-label": "Moves" });
  const banner = h("p.banner", { role: "status" });
  const [title, tabs, side] = [h("h1.grow"), h("div.row"), h("div.stack")];
  const hints = hintsPanel(name);
  const speed = h("input", { type: "range", min: 0, max: DELAYS.length - 1, value: localStorage.speed ?? 2, oninput: () => (localStorage.speed = speed.value) });
  const button = (label, text, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);
  const toggle = h("button", { onclick: () => setPlaying(!playing) });
  const opener = h("input", { type: "file", hidden: true, accept: ".json", onchange: () => attempt(reopen) });
  const dialog = setupDialog(name, catalogue, async (request) => sit(await api("tables", request)));

  const waitsForPerson = ({ mover }) => (mover === null ? timeline.table.people.includes(true) : timeline.table.people[mover]);
  const move = (chosen) => run(async () => {
    const from = timeline.at;
    await timeline.play(chosen, timeline.table.people.map(() => wager.amount));
    if (retrying?.node === from) banner.textContent = retrying.verdict(chosen);
    playing = retrying?.node !== from;
    retrying = null;
  });
  const jump = (node) => run(async () => ((playing = false), (retrying = null), timeline.go(node)));
  const back = () => timeline.view.step.parent !== null && jump(timeline.view.step.parent);
  const forward = () => run(async () => ((playing = false), advance()));

  /** One change at a time, so that a second click cannot act on a position that its maker has not seen. */
  async function run(work) {
    if (busy) return;
    busy = true;
    clearTimeout(timer);
    banner.textContent = "";
    if (!(await attempt(async () => (await work(), true)))) playing = false;
    busy = false;
    if (timeline?.view && !signal.aborted) draw();
  }

  async function advance() {
    if (timeline.onward.has(timeline.at)) await timeline.go(timeline.onward.get(timeline.at));
    else if (timeline.view.legal.length && !waitsForPerson(timeline.view)) await timeline.play(null);
  }

  function setPlaying(wanted) {
    playing = wanted;
    if (!busy) draw();
  }

  function show(view, face) {
    fill(board, kind.drawBoard(view, timeline.table, face));
  }

  function draw() {
    const { view, table } = timeline;
    sessionStorage[name] = localStorage[name] = JSON.stringify({ id: table.id, at: timeline.at });
    title.textContent = kind.TITLE;
    toggle.textContent = playing ? "Pause" : "Autoplay";
    show(view);
    const mine = waitsForPerson(view);
    fill(controls, kind.drawControls(view, table, { mine, move, wager, redraw: draw, preview: (face) => show(timeline.view, face) }));
    hints.draw(timeline, Boolean(retrying));
    fill(tabs, ["Moves", "Review"].map((text, at) => h("button.grow", { "data-key": text, "aria-pressed": String(reviewing === Boolean(at)), onclick: () => ((reviewing = Boolean(at)), draw()) }, text)));
    if (reviewing) attempt(() => drawReview(side, timeline, seat, { jump, retry, wanted: () => reviewing, choose: (other) => ((seat = other), draw()) }));
    else drawLog(side, timeline, { jump, preview: (node) => preview(node) });

    clearTimeout(timer);
    if (playing && (timeline.onward.has(timeline.at) || (view.legal.length && !mine))) {
      timer = setTimeout(() => run(advance), DELAYS[speed.value] * (kind.lingers(view) ? 3 : 1));
    }
  }

  let previewed = null;
  async function preview(node) {
    previewed = node;
    const view = node === null ? timeline.view : await attempt(() => timeline.look(node));
    if (view && previewed === node) show(view);
  }

  const retry = (puzzle) => run(async () => {
    await timeline.go(puzzle.node);
    [playing, retrying, banner.textContent] = [false, puzzle, puzzle.prompt];
  });

  async function sit(table, at) {
    const before = timeline?.table.id;
    if (table.kind !== name) {
      sessionStorage[table.kind] = JSON.stringify({ id: table.id });
      return (location.hash = `#/${table.kind}`);
    }
    const next = new Timeline(table);
    await next.go(at ?? table.steps.length - 1);
    [timeline, playing, retrying, seat] = [next, !next.onward.has(next.at), null, Math.max(table.people.indexOf(true), 0)];
    if (!signal.aborted) draw();
    if (before) await api(`tables/${before}`, undefined, "DELETE");
  }

  async function reopen() {
    const file = await upload(opener.files[0]);
    opener.value = "";
    await sit(await api("tables/saved", file));
  }

  function onKey(event) {
    const typing = event.target.closest("input, select, textarea, dialog");
    if (!timeline || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " " && event.target.closest("button, summary, a, [role=button]")) return;
    const last = () => jump(timeline.line.at(-1));
    const travel = { ArrowLeft: back, ArrowRight: forward, Home: () => jump(0), End: last, Escape: last, " ": () => setPlaying(!playing) };
    const chosen = timeline.view.legal.find((legal) => kind.keyFor(legal) === event.key.toLowerCase());
    if (Object.hasOwn(travel, event.key)) (event.preventDefault(), travel[event.key]());
    else if (chosen && !event.repeat && waitsForPerson(timeline.view)) move(chosen);
  }

  addEventListener("keydown", onKey, { signal });
  controls.addEventListener("click", (event) => event.detail > 1 && !event.target.closest(".chip") && event.stopPropagation(), true);
  signal.addEventListener("abort", () => clearTimeout(timer));
  const save = () => attempt(async () => download(`${name}.json`, JSON.stringify(await api(`tables/${timeline.table.id}/saved`))));
  const transport = [
    button("To the start", "«", () => jump(0)),
    button("Step back", "‹", back),
    toggle,
    button("Step forward", "›", forward),
    button("To the end", "»", () => jump(timeline.line.at(-1))),
    h("label.inline", {}, h("span", {}, "Speed"), speed),
  ];
  const files = [h("button", { onclick: () => dialog.showModal() }, "New game"), h("button", { onclick: save }, "Save"), h("button", { onclick: () => opener.click() }, "Open")];
  fill(root, h("div.split", {}, h("div.stack", {}, h("div.row", {}, title, files), banner, board, controls), h("div.stack", {}, hints.element, h("section.panel", {}, h("div.row.transport", {}, transport), tabs, side))), opener, dialog);

  const kept = JSON.parse(sessionStorage[name] ?? localStorage[name] ?? "null");
  const table = kept && (await api(`tables/${kept.id}`).catch(() => null));
  await attempt(async () => (table ? sit(table, kept.at) : sit(await api("tables", FIRST_GAMES[name]))), root.firstChild);
}
