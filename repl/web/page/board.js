// The game as it stands: whose turn it is, the players, the dice and the grids.

import { canTap, choice, chooseCell, picksFrom, tap, tappedIn } from "./choice.js";
import { die, faceDown } from "./dice.js";
import { badge, button, byId, capital, h, listed, redraw } from "./dom.js";
import { isCovered, keep, recall, shownScreen, store, update } from "./store.js";

const PEEK = 4000; // ms
let peekEnds;

export function drawBoard() {
  const { screen, table, you } = store;
  const shown = shownScreen();
  byId("game").classList.toggle("with-grids", screen.grids.length > 0);
  byId("players").classList.toggle("on-card", cardSaysAll());
  byId("status").dataset.mood = !screen.awaiting ? "over" : isMyMove() ? "mine" : "";
  redraw("status", status(), status);
  const standing = [shown.players, table.chairs, table.tally, awaited(), screen.winners, you.name];
  redraw("players", [standing, screen.order], () => players(shown));
  const dice = [screen.panels, screen.offers, shown.facts, choice.tapped];
  redraw("felt", [dice, table.stamp, isCovered(), recall("cover")], () => felt(shown));
  const isOthers = ({ owner }) => Boolean(owner) && owner !== you.name;
  const grids = [...shown.grids].sort((one, other) => isOthers(one) - isOthers(other));
  redraw("grids", [grids, choice.cell, screen.active], () => grids.map(grid));
  document.querySelectorAll(".grid:not([data-placed])").forEach(showActiveColumn);
}

// ---- Whose turn it is

export const isMyMove = () => store.screen.offers.length > 0 || store.you.types_dice;

function awaited() {
  const { sealing, player } = store.screen;
  return sealing.length ? sealing : [player].filter(Boolean);
}

export function status() {
  const { screen, you } = store;
  if (screen.stopped) return `A fault in the rules has stopped this game: ${screen.stopped}`;
  if (!screen.awaiting) return result(screen.winners);
  if (screen.sealing.length) {
    return isMyMove() ? "Your choice, in secret" : `Waiting for ${listed(screen.sealing)}`;
  }
  if (!screen.active) return `${screen.player} throws for who starts`;
  const whose = screen.active === you.name ? "Your turn" : `${screen.active}'s turn`;
  const asked = screen.player === you.name ? "you decide" : `${screen.player} decides`;
  const chair = store.table.chairs.find((each) => each.name === screen.player);
  const away = chair.here || chair.bot ? "" : " (away)";
  return (screen.player === screen.active ? whose : `${whose}: ${asked}`) + away;
}

function result(winners) {
  if (!winners.length) return "Nobody wins";
  if (store.screen.players.length === 1) return "The game is over";
  if (winners.length > 1) return `${listed(winners)} win!`;
  return winners[0] === store.you.name ? "You win!" : `${winners[0]} wins!`;
}

// ---- Players

/** Whether a score card shows all that there is to say about the players. */
function cardSaysAll() {
  const { grids, players: all, awaiting } = store.screen;
  const totalled = grids.at(-1)?.rows.at(-1)?.cells[0]?.kind === "total";
  const plain = all.every((each) => !each.facts.length && !each.out && !each.team);
  return Boolean(awaiting) && totalled && plain;
}

function players(shown) {
  const { table, you, screen } = store;
  const partnersOf = ({ name, team }) =>
    shown.players.filter((each) => each.team === team && each.name !== name).map((p) => p.name);
  const cards = screen.order.map((name) => {
    const seat = shown.players.findIndex((each) => each.name === name);
    const player = shown.players[seat];
    const chair = table.chairs.find((each) => each.name === name);
    const wins = table.tally[name];
    const tags = [
      name === you.name && "you",
      player.team && `with ${listed(partnersOf(player))}`,
      player.out && "out",
      chair.left ? "left" : chair.bot ? "bot" : !chair.here && "away",
      wins && `${wins} ${wins === 1 ? "win" : "wins"}`,
    ];
    const score = player.score !== null && [
      h("b", {}, player.score),
      " ",
      h("small", {}, player.unit),
    ];
    const state = {
      "aria-current": awaited().includes(name),
      "data-out": player.out,
      "data-winner": screen.winners.includes(name),
    };
    return h(
      "li.player",
      state,
      badge(name, seat),
      h("span.who", {}, h("bdi", {}, name), h("small", {}, tags.filter(Boolean).join(" · "))),
      h("span.score", {}, score),
      facts(player.facts),
    );
  });
  return h("ul", {}, cards);
}

function facts(all) {
  const bar = ({ text, progress: [value, max] }) =>
    h("progress", { value: Math.max(value, 0), max: Math.max(max, 1), "aria-label": text });
  const items = all.map((fact) => h("li", {}, capital(fact.text), fact.progress && bar(fact)));
  return items.length > 0 && h("ul.facts", {}, items);
}

// ---- Dice

function felt(shown) {
  const landing = [...store.thrown];
  store.thrown = []; // they tumble once, and not at each tap
  const all = store.screen.panels;
  const panels = all.map((each, at) => (isHeap(each, at) ? heap(each) : panel(each, at, landing)));
  const onShow = all.filter((each, at) => !isHeap(each, at)).flatMap((each) => each.dice);
  byId("felt").dataset.crowded = onShow.length > (all.length > 1 ? 5 : 6);
  const bare = !all.length && !shown.facts.length && h("p", {}, "No dice on the table");
  return [panels, bare, facts(shown.facts), (hasSecrets() || isCovered()) && coverButton()];
}

const isHeap = (each, at) => each.bag && !picksFrom(at).length;

/** A bag's dice have no faces yet, so all that matters is how many there are of each kind. */
function heap({ title, dice, secret }) {
  if (dice.some((each) => each.card !== null)) {
    return h("div.heap", {}, h("h3", {}, capital(title)), h("span", {}, `${dice.length} left`));
  }
  const kinds = dice.map((each) => (secret && isCovered() ? "" : each.kind));
  const counts = [...new Set(kinds)].map((kind) => {
    const count = kinds.filter((each) => each === kind).length;
    const blank = h("span.die", { "data-kind": kind.toLowerCase() });
    return h("span", {}, blank, `${count} ${kind}`);
  });
  return h("div.heap", {}, h("h3", {}, capital(title)), counts);
}

function hasSecrets() {
  const { screen, publicScreen } = store;
  const written = ({ rows }) =>
    rows.map((row) => row.cells.map((each) => each.kind === "written" && each.text));
  const faces = ({ panels }) => panels.some((each) => each.secret && each.dice.some((d) => d.face));
  const seen = (view) =>
    JSON.stringify([view.players, view.facts, view.grids.map(written), faces(view)]);
  return Boolean(publicScreen) && seen(screen) !== seen(publicScreen);
}

function panel({ title, dice, secret, hand, keyed }, at, landing) {
  const covered = secret && isCovered() && dice.some((each) => each.face !== null);
  const areCards = dice.some((each) => each.card !== null);
  const named = keyed || (!areCards && new Set(dice.map((each) => each.kind)).size > 1);
  const pickable = picksFrom(at).length > 0;
  const drawn = dice.map((each, place) => {
    const picture = die(covered ? faceDown(each) : each, { named });
    if (landing.includes(each.word)) {
      landing.splice(landing.indexOf(each.word), 1);
      picture.classList.add("tumbling");
    }
    const whole = [picture, named && h("small", { "aria-hidden": true }, each.kind)];
    if (covered || !pickable) return h("span.slot", {}, whole);
    const onclick = () => {
      if (store.peeking) peek();
      tap(at, place);
    };
    return button(".pick.slot", whole, onclick, {
      "data-key": `die ${at} ${place}`,
      "aria-pressed": tappedIn(at).includes(place),
      disabled: !canTap(at, place),
    });
  });
  const row = covered
    ? button(".dice.peek", drawn, peek, { "aria-label": `Peek at ${title}` })
    : h("div.dice", {}, drawn);
  const note = covered ? "tap to peek" : hand;
  const plain = store.screen.panels.length === 1 && !secret && !note; // its name says nothing
  const heading = plain ? "h3.unseen" : "h3";
  const caption = h(heading, {}, capital(title), note && h("span", {}, ` · ${note}`));
  return h("div.panel", { role: "group", "aria-label": title }, caption, row);
}

function peek() {
  clearTimeout(peekEnds);
  peekEnds = setTimeout(() => update({ peeking: false }), PEEK);
  update({ peeking: true });
}

function coverButton() {
  const toggle = () => {
    keep("cover", recall("cover") ? "" : "yes");
    update({ peeking: false });
  };
  return button(".cover", recall("cover") ? "Uncover" : "Cover", toggle, { "data-key": "cover" });
}

// ---- Grids

function grid({ title, columns, rows }) {
  const isActive = (name) => name === store.screen.active;
  const heads = columns.map((name) =>
    h("th", { scope: "col", "data-active": isActive(name) }, name),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      { "data-total": row.cells.some((each) => each.kind === "total") },
      h("th", { scope: "row" }, capital(row.title)),
      row.cells.map((each, at) => cell(each, isActive(columns[at]))),
    ),
  );
  const table = h(
    "table",
    {},
    title && h("caption", {}, capital(title)),
    h("thead", {}, h("tr", {}, h("td"), heads)),
    h("tbody", {}, body),
  );
  return h("section.grid.card", { tabindex: 0, "aria-label": title || "Score card" }, table);
}

/** A card for many players is wider than the screen. */
function showActiveColumn(section) {
  section.dataset.placed = "";
  const column = section.querySelector("td:has(.offer)") ?? section.querySelector("[data-active]");
  if (column && !section.scrollLeft)
    section.scrollLeft = column.offsetLeft + 1.5 * column.offsetWidth - section.clientWidth;
}

function cell({ kind, text, move, before }, active) {
  const offer =
    move &&
    button(".offer", text || "+", () => chooseCell(move), {
      "aria-label": `${move.replaceAll("_", " ")}${text && `: ${text}`}`,
      "aria-pressed": choice.cell === move,
      "data-nothing": text === "0",
    });
  const contents = before ? h("div.entries", {}, h("span", {}, before), offer) : offer || text;
  return h("td", { "data-kind": kind, "data-active": active }, contents);
}
