"""The author's definitions that are too involved to stand inside a sentence, each told once."""

from dataclasses import dataclass, field

from dicelang.interpreter.sheet.english import capital, quoted, sentence


@dataclass
class Terms:
    """`notes` says what each term means. It is keyed by the term, in quotes."""

    notes: dict[str, str] = field(default_factory=dict)

    def name(self, name: str, meaning: str) -> str:
        """Return the name in quotes. Its note is the name and then `meaning`."""
        self.notes.setdefault(quoted(name), sentence(quoted(capital(name)) + meaning))
        return quoted(name)

    def told(self) -> tuple[str, ...]:
        return tuple(note for _, note in sorted(self.notes.items()))

    def copy(self) -> "Terms":
        return Terms(dict(self.notes))
