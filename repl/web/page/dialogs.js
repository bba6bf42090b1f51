// What opens over the table: the rules, advice, a question, and the menu.

import { prepare } from "./choice.js";
import { send } from "./connection.js";
import { button, byId, capital, h, worded } from "./dom.js";
import { invitation, newName, timeLimit } from "./lobby.js";
import { lines, shownNews } from "./news.js";
import { isCovered, myChair, store } from "./store.js";

const dialog = byId("dialog");
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** `topic` says what is showing, so that a late answer cannot replace something else. */
function open(topic, title, ...contents) {
  const close = button(".close", "×", () => dialog.close(), { "aria-label": "Close" });
  const body = h("div.body", { tabindex: 0, role: "group", "aria-label": title }, contents);
  dialog.replaceChildren(h("div.top", {}, h("h2", { id: "dialog-title" }, title), close), body);
  dialog.dataset.topic = topic;
  if (dialog.open) close.focus();
  else dialog.showModal();
}

export function closeAny(...topics) {
  if (topics.includes(dialog.dataset.topic)) dialog.close();
}

const closing = (action) => () => {
  dialog.close();
  action();
};

export function confirmFirst(question, label, action) {
  const yes = button(".main", label, closing(action));
  const no = button("", "Go back", () => dialog.close());
  open("doubt", "Are you sure?", h("p", {}, question), h("div.buttons", {}, no, yes));
}

// ---- The rule sheet and advice, which are both made of sections

const paragraph = (text) => h("p", {}, text);

function section({ title, paragraphs, steps, tables, notes, numbered }, firstCell) {
  return [
    title && h("h3", {}, title),
    paragraphs.map(paragraph),
    outline(steps, numbered),
    tables.map((each) => table(each, firstCell)),
    notes.map(paragraph),
  ];
}

function outline(steps, numbered) {
  const items = steps.map((step) => h("li", {}, step.text, outline(step.steps, false)));
  return items.length > 0 && h(numbered ? "ol.steps" : "ul.steps", {}, items);
}

function table({ heading, rows }, firstCell = (text) => text) {
  const used = [...heading.keys()].filter((at) => rows.some((row) => row[at]));
  const line = (cell) => h("tr", {}, used.map(cell));
  const head = line((at) => h(heading[at] ? "th" : "td", {}, heading[at]));
  const body = rows.map((row) => line((at) => h("td", {}, at ? row[at] : firstCell(row[at]))));
  return rows.length > 0 && h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

export function showRules() {
  const { opening, sections } = store.game.sheet;
  open(
    "rules",
    "Rules",
    opening.map(paragraph),
    sections.map((each) => section(each)),
  );
}

const TOPICS = ["hint", "odds", "review"];

export function ask(topic, fields) {
  if (isCovered() && topic !== "review" && !dialog.open) {
    const question = "This may show what you have covered.";
    return confirmFirst(question, "Show it", () => request(topic, fields));
  }
  request(topic, fields);
}

function request(topic, fields) {
  send(topic, fields);
  send("ping"); // advice may take longer than the line is given to answer
  open(topic, capital(topic), h("p.soft", { role: "status" }, "Working it out…"));
}

export function showAdvice({ topic, sections }) {
  const hint = (move) =>
    button(
      ".chip",
      worded(move),
      closing(() => prepare(move)),
    );
  const firstCell = topic === "hint" ? hint : undefined;
  if (dialog.dataset.topic === topic) answer(sections.map((each) => section(each, firstCell)));
}

/** False if no advice is awaited. */
export function answer(contents) {
  const topic = dialog.dataset.topic;
  if (!dialog.open || !TOPICS.includes(topic)) return false;
  open(topic, capital(topic), contents, topic === "odds" && questionForm());
  return true;
}

function questionForm() {
  const example = "total(2d6) >= 7";
  const field = h("input", { id: "question", maxlength: 300, placeholder: example });
  field.setAttribute("autocapitalize", "off");
  const onsubmit = (event) => {
    event.preventDefault();
    ask("odds", { text: field.value.trim() });
  };
  const label = h("label.soft", { for: "question" }, "Or ask your own question");
  return h("form", { onsubmit }, label, h("div.line", {}, field, h("button", {}, "Ask")));
}

// ---- The menu

export const mayJoin = () =>
  Boolean(store.game.link) && !store.you.name && !store.you.waits_as && !store.table.fixed;

export function showJoining() {
  const form = newName(() => dialog.close());
  open("join", "Join this table", form);
}

export function showMenu() {
  const { you, table, screen } = store;
  const item = (label, action) => button("", label, action);
  const order = (label, type, fields) =>
    item(
      label,
      closing(() => send(type, fields)),
    );
  const story = () => open("story", "What has happened", lines(shownNews().reverse()));
  const invite = () => open("invite", "Invite others", invitation());
  const leave = () => confirmFirst("You will be out of this game.", "Leave", () => send("leave"));
  const stop = () =>
    confirmFirst("This ends the game for everyone.", "To the lobby", () => send("lobby"));
  const playing = you.name && screen.awaiting && !myChair().bot;
  const away = table.chairs.filter((chair) => you.leads && !chair.here);
  const items = [
    item("What has happened", story),
    store.game.link && item("Invite others", invite),
    mayJoin() && item("Join this table", showJoining),
    playing && order("Let a bot play for me", "to_bot", { name: you.name }),
    playing && item("Leave the game", leave),
    away.map(({ name, taken, bot }) => [
      you.hosts && taken && order(`Free ${name}'s seat for another device`, "free", { name }),
      !bot && screen.awaiting && order(`Let a bot play for ${name}`, "to_bot", { name }),
    ]),
    you.leads && item("Stop, and go to the lobby", stop),
    you.leads && timeLimit(),
  ];
  open("menu", "Menu", h("div.menu", {}, items));
}
