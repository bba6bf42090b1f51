// The rules as they are typed: colours, marked mistakes, and the list of those.

const text = document.getElementById("text");
const colours = document.getElementById("colours");
const TOKEN = /(#.*)|("[^"]*"?)|(\d\w*|\bd\d+\b)|([\p{L}_][\p{L}\d_]*)|\s+|./gu;

let keywords = new Set();
let mistakes = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

export function startEditor(words, onEdit) {
  keywords = new Set(words);
  text.addEventListener("input", () => {
    mistakes = [];
    paint();
    onEdit();
  });
  text.addEventListener("scroll", () => colours.scrollTo(text.scrollLeft, text.scrollTop));
  text.addEventListener("keydown", keepIndent);
}

/** The command keeps the browser's own undo, which setting the value would lose. */
function keepIndent(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = text.value.slice(0, text.selectionStart).split("\n").at(-1);
  if (document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}`)) event.preventDefault();
}

export const typed = () => text.value;

export function showText(value) {
  if (text.value !== value) text.value = value;
  paint();
}

function paint() {
  const lines = text.value.split("\n").map((line, at) => [...painted(line, at + 1), "\n"]);
  colours.replaceChildren(...lines.map((pieces) => element("span", "", ...pieces)));
}

function* painted(line, number) {
  const here = mistakes.filter((each) => each.line === number);
  let column = 1;
  for (const [token, comment, quoted, figure, word] of line.matchAll(TOKEN)) {
    const end = column + [...token].length;
    const isLast = end > [...line].length;
    const mark = here.find(
      (each) => (each.column < end || isLast) && each.column + Math.max(each.length, 1) > column,
    );
    const isKeyword = word && keywords.has(word.toLowerCase());
    const kind = comment ? "comment" : quoted ? "quoted" : figure ? "figure" : isKeyword && "keyword";
    yield kind || mark ? element("span", `${kind || ""} ${mark?.severity ?? ""}`, token) : token;
    column = end;
  }
}

export function showMistakes(found) {
  mistakes = found;
  paint();
  const items = found.map(({ line, message, hint, severity }) => {
    const label = element("b", "", `${line ? `Line ${line}: ` : ""}${message}.`);
    const button = element("button", severity, label, ` ${hint}`);
    button.onclick = () => goTo(line);
    return element("li", "", button);
  });
  document.getElementById("mistakes").replaceChildren(...items);
}

function goTo(line) {
  const before = text.value.split("\n").slice(0, Math.max(0, line - 1));
  const start = before.reduce((sum, each) => sum + each.length + 1, 0);
  text.setSelectionRange(start, start);
  text.focus();
  text.scrollTop = (colours.children[before.length]?.offsetTop ?? 0) - text.clientHeight / 2;
}
