// The move that is being put together. It knows no rules: a pick is allowed if it is part of one of
// the moves that the host has listed, and the move that is played is always one of those.

import { store, update } from "./store.js";

export const choice = { tapped: [], parts: {}, cell: null };

export function clearChoice() {
  Object.assign(choice, { tapped: [], parts: {}, cell: null });
}

/** Whether every word of `some` is in `all`, counting repeats. */
function within(some, all) {
  const left = [...all];
  return some.every((word) => left.includes(word) && left.splice(left.indexOf(word), 1));
}

const same = (some, others) => some.length === others.length && within(some, others);

const toggled = (list, item) =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];

// ---- Dice on the table. `tapped` holds, for each panel, the places of the dice that are picked.

export const tappedIn = (panel) => choice.tapped[panel] ?? [];

function tappedWords(panel) {
  return tappedIn(panel).map((place) => store.screen.panels[panel].dice[place].word);
}

/** Every set of dice that some move takes from this panel. */
export function picksFrom(panel) {
  return store.screen.offers.flatMap((offer) =>
    offer.pickers.flatMap((picker, at) =>
      picker.panel === panel ? offer.moves.map((move) => move.picks[at]) : [],
    ),
  );
}

export function canTap(panel, place) {
  const wanted = [...tappedWords(panel), store.screen.panels[panel].dice[place].word];
  return tappedIn(panel).includes(place) || picksFrom(panel).some((pick) => within(wanted, pick));
}

export function tap(panel, place) {
  choice.tapped[panel] = toggled(tappedIn(panel), place);
  choice.cell = null;
  update();
}

// ---- A cell of a grid

export function chooseCell(move) {
  choice.cell = choice.cell === move ? null : move;
  choice.tapped = [];
  update();
  document.querySelector(`#controls [data-move="${CSS.escape(move)}"]`)?.focus({ preventScroll: true });
}

// ---- Pickers. `parts` holds, for each verb and picker, the places of the chosen options.

const keyOf = (offer, at) => `${offer.verb} ${at}`;

export function chooseOption(offer, at, place) {
  const before = choice.parts[keyOf(offer, at)] ?? [];
  const single = offer.pickers[at].kind === "one";
  choice.parts[keyOf(offer, at)] = single ? [place] : toggled(before, place);
  update();
}

/**
 * For each picker, the places of the options that are `chosen`, and of those that are `open` given
 * the pickers before it; and the `move` that it all makes, if any.
 */
export function compose(offer) {
  let moves = offer.moves;
  const pickers = offer.pickers.map((picker, at) => {
    const places = [...picker.options.keys()];
    const wordsAt = (some) => some.map((place) => picker.options[place]);
    let chosen = choice.parts[keyOf(offer, at)] ?? [];
    let open;
    if (picker.kind === "one") {
      const legal = new Set(moves.map((move) => move.picks[at][0]));
      open = places.filter((place) => legal.has(picker.options[place]));
      if (!open.includes(chosen[0])) chosen = open.slice(0, 1);
    } else {
      const fits = (some) => moves.some((move) => within(wordsAt(some), move.picks[at]));
      open = places.filter((place) => chosen.includes(place) || fits([...chosen, place]));
    }
    const words = picker.panel === null ? wordsAt(chosen) : tappedWords(picker.panel);
    moves = moves.filter((move) => same(words, move.picks[at]));
    return { chosen, open, words };
  });
  return { pickers, move: moves[0] ?? null };
}

/** Sets everything up for this move, as a hint does. */
export function prepare(spaced) {
  clearChoice();
  const texts = store.screen.offers.flatMap((each) => each.moves.map((move) => move.text));
  const text = texts.find((each) => each.replaceAll("_", " ") === spaced);
  const offer = store.screen.offers.find((each) => each.moves.some((move) => move.text === text));
  const move = offer?.moves.find((each) => each.text === text);
  offer?.pickers.forEach((picker, at) => {
    const onTable = picker.panel !== null;
    const dice = onTable ? store.screen.panels[picker.panel].dice : null;
    const left = onTable ? dice.map((each) => each.word) : [...picker.options];
    const places = move.picks[at].map((word) => {
      const place = left.indexOf(word);
      left[place] = null;
      return place;
    });
    if (onTable) choice.tapped[picker.panel] = places;
    else choice.parts[keyOf(offer, at)] = places;
  });
  update();
  if (cellMoves().has(text)) chooseCell(text);
}

/** The moves that can be chosen in a grid. */
export function cellMoves() {
  const cells = store.screen.grids.flatMap((grid) => grid.rows.flatMap((row) => row.cells));
  return new Set(cells.map((cell) => cell.move).filter(Boolean));
}
