"""Names for what is too involved to stand inside a sentence, and notes that say what they mean."""

from dataclasses import dataclass, field

from dicelang.interpreter.sheet.english import quoted, sentence

_MADE_UP = ("amount", "group", "the condition", "the test")  # each means one thing in a whole sheet


@dataclass
class Terms:
    """Notes gather here until whoever makes the sentence takes them, to put them next to it."""

    meanings: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    made_up: dict[str, str] = field(default_factory=dict)

    def name(self, name: str, meaning: str) -> str:
        """The name in quotes, numbered if it is taken. Its note is the name and then `meaning`."""
        taken = self.made_up if name in _MADE_UP else self.meanings
        count, words = 1, quoted(name)
        while taken.get(words, meaning) != meaning:
            count += 1
            words = quoted(f"{name} {count}")
        self.explain(words, meaning, f"Here {words}{meaning}")
        taken[words] = meaning
        return words

    def explain(self, words: str, meaning: str, note: str) -> None:
        """Only the first time; and before the notes on the names that it uses."""
        if words not in self.meanings:
            self.meanings[words] = meaning
            used = [f"Here {name}" for name in self.meanings if name in meaning]
            places = (at for at, each in enumerate(self.notes) if each.startswith(tuple(used)))
            self.notes.insert(next(places, len(self.notes)), sentence(note))

    def take_notes(self) -> tuple[str, ...]:
        notes, self.notes = self.notes, []
        return tuple(notes)

    def forget(self) -> None:
        """Begin a part of the sheet that must be understood by itself."""
        self.meanings.clear()

    def copy(self) -> "Terms":
        return Terms(dict(self.meanings), list(self.notes), dict(self.made_up))
