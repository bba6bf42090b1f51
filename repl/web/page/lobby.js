// Before the game: give a name, see who is there, and, for whoever runs the table, arrange it.

import { send } from "./connection.js";
import { die } from "./dice.js";
import { badge, button, capital, h, redraw } from "./dom.js";
import { store } from "./store.js";

export function drawLobby() {
  const { game, table, you } = store;
  const free = table.chairs.filter((chair) => !chair.taken);
  redraw("welcome", [you.name, free], () => [
    h("div.dice", { "aria-hidden": true }, [6, 1, 4].map(ornament)),
    h("p.about", {}, game.about),
    h("p.soft", {}, `Players: ${game.seats}`),
    you.name ? seated(you.name) : nameForm(),
  ]);
  redraw("chairs", [table, you], chairs);
  redraw("invitation", game.link, () => [h("h2", {}, "Invite others"), invitation()]);
}

const ornament = (pips) => die({ word: "", face: "", pips, kind: "" });

function seated(name) {
  const leave = button(".quiet", "Give up my seat", () => send("leave"));
  return h("div.line.seated", {}, h("p", {}, "You are in, as ", h("b", {}, name), "."), leave);
}

/** Seats that wait for someone are taken with a tap; any other by giving a name. */
export function nameForm() {
  const { chairs, fixed } = store.table;
  const free = chairs.filter((chair) => !chair.taken);
  if (free.length) {
    const take = ({ name }) => button(".main", `I am ${name}`, () => send("sit", { name }));
    return [h("p.prompt", {}, "Take your seat"), h("div.buttons", {}, free.map(take))];
  }
  return fixed && !store.screen ? h("p.prompt", {}, "Every seat is taken.") : newName();
}

export function newName(then = () => {}) {
  const field = h("input", { id: "name", maxlength: 40, required: true, autocomplete: "nickname" });
  const onsubmit = (event) => {
    event.preventDefault();
    send("sit", { name: field.value });
    then();
  };
  const label = h("label.prompt", { for: "name" }, "Your name");
  return h("form", { onsubmit }, label, h("div.line", {}, field, h("button.main", {}, "Join")));
}

function chairs() {
  const { table, you } = store;
  const arranging = you.leads && !table.fixed;
  const rows = table.chairs.map((chair, seat) => {
    const tags = [
      chair.name === you.name && "you",
      chair.name === table.leader && !table.fixed && "runs the table",
      chair.bot ? `${chair.bot} bot` : !chair.taken ? "not here yet" : !chair.here && "away",
    ];
    const who = [h("bdi", {}, chair.name), h("small", {}, tags.filter(Boolean).join(" · "))];
    const lost = you.hosts && chair.taken && !chair.here && !chair.bot;
    const free = () => send("free", { name: chair.name });
    const tools = arranging ? arrangers(chair.name, seat) : lost && button("", "Free it", free);
    return h("li", {}, badge(chair.name, seat), h("span.who", {}, who), tools);
  });
  return [
    h("h2", {}, "At the table"),
    rows.length ? h("ol", {}, rows) : h("p.soft", {}, "Nobody yet."),
    arranging ? [botAdder(), starter()] : rows.length > 0 && h("p.soft", {}, waiting()),
  ];
}

function arrangers(name, seat) {
  const icon = (sign, label, onclick, disabled) =>
    button(".icon", sign, onclick, { "aria-label": label, disabled });
  const to = (place) => () => send("reseat", { name, place });
  return [
    icon("↑", `Move ${name} up`, to(seat - 1), seat === 0),
    icon("↓", `Move ${name} down`, to(seat + 1), seat === store.table.chairs.length - 1),
    icon("×", `Remove ${name}`, () => send("remove", { name })),
  ];
}

let level = "casual";

function botAdder() {
  const options = Object.keys(store.game.levels).map((name) =>
    h("option", { value: name, selected: name === level }, capital(name)),
  );
  const onchange = (event) => (level = event.target.value);
  const levels = h("select", { "aria-label": "The bot's level", onchange }, options);
  return h(
    "div.line",
    {},
    levels,
    button("", "Add a bot", () => send("add_bot", { text: level })),
  );
}

function starter() {
  const hitch = store.table.hitch;
  const start = button(".main", "Start the game", () => send("start"), {
    disabled: Boolean(hitch),
  });
  return [hitch && h("p.soft", {}, `${capital(hitch)}.`), h("div.buttons", {}, start)];
}

function waiting() {
  const { fixed, leader } = store.table;
  if (fixed) return "Play starts when every seat is taken.";
  return `Waiting for ${leader ?? "whoever hosts"} to start the game.`;
}

export function invitation() {
  const { qr, link } = store.game;
  const code = h("canvas.qr", { width: qr.length, height: qr.length, role: "img" });
  code.setAttribute("aria-label", "The link, as a QR code");
  const pen = code.getContext("2d");
  qr.forEach((row, y) => [...row].forEach((dark, x) => dark === "1" && pen.fillRect(x, y, 1, 1)));
  return [code, h("p.link", {}, link)];
}
