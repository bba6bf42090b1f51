"""Have Lark turn `grammar.lark` into LALR tables, which are kept in `grammar.json`.

Making them takes longer than all the rest of a start, so it is done ahead of time. After a change
to the grammar, run `python dsl/syntax/tables.py`. Until then they are made at each start.
"""

import json
import os
import zlib
from typing import Any

_FOLDER = os.path.dirname(os.path.dirname(__file__))
_GRAMMAR, _KEPT = (os.path.join(_FOLDER, name) for name in ("grammar.lark", "grammar.json"))
_STARTS = ["declaration", "statement", "box", "combo", "habit", "step", "explanation", "value"]


def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def _checksum() -> int:
    return zlib.crc32(_read(_GRAMMAR).encode())


def kept() -> dict[str, Any] | None:
    """The tables in the file, unless they are of another grammar."""
    tables: dict[str, Any] = json.loads(_read(_KEPT))
    return tables if tables["checksum"] == _checksum() else None


def made() -> dict[str, Any]:
    """Raises if the grammar has a conflict. The numbering is the same each time.

    A state is a text of symbols, each followed by the state to shift to, or by the complement of
    the rule to reduce by. A rule is as `lalr.Rule`.
    """
    import lark
    from lark.parsers.lalr_analysis import Shift

    class NoLexer(lark.lexer.Lexer):
        def __init__(self, _: object) -> None: ...

        def lex(self, *_: Any) -> Any: ...

    parser: Any = lark.Lark(
        _read(_GRAMMAR), parser="lalr", lexer=NoLexer, start=_STARTS, strict=True
    )
    table = parser.parser.parser.parser.parse_table
    order = [table.start_states[start] for start in _STARTS]
    numbers, rules, states = {state: at for at, state in enumerate(order)}, dict[Any, int](), []
    for state in order:
        words = []
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action is Shift and target not in numbers:
                numbers[target] = len(order)
                order.append(target)
            number = numbers[target] if action is Shift else ~rules.setdefault(target, len(rules))
            words.append(f"{symbol} {number}")
        states.append(" ".join(words))
    return {
        "checksum": _checksum(),
        "keywords": dict(sorted((each.pattern.value, each.name) for each in parser.terminals)),
        "starts": {
            start: [at, numbers[table.end_states[start]]] for at, start in enumerate(_STARTS)
        },
        "rules": [_plain(rule) for rule in rules],
        "states": states,
    }


def _plain(rule: Any) -> list[Any]:
    options, symbols = rule.options, enumerate(rule.expansion)
    parts: list[int | None] = []
    for is_left_out in options.empty_indices or [False] * len(rule.expansion):
        if is_left_out:
            parts.append(None)
        else:
            at, symbol = next(symbols)
            parts += [at] * (options.keep_all_tokens or not (symbol.is_term and symbol.filter_out))
    origin, gives_way = str(rule.origin.name), bool(options.expand1 and not rule.alias)
    return [origin, str(rule.alias or origin), len(rule.expansion), parts, gives_way]


if __name__ == "__main__":
    with open(_KEPT, "w", encoding="utf-8") as out:
        out.write(json.dumps(made(), separators=(",", ":")) + "\n")
