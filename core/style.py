"""Options for generating a line."""

import msgspec

DEFAULT_WORDS = 30
SHORT_LINE = 6  # words; a phrase this short often occurs in the source by chance


class Style(msgspec.Struct, frozen=True, omit_defaults=True):
    order: int = 3  # words of context
    temperature: float = 1.0  # 0 always takes the likeliest word
    words: int | None = None  # maximum length, prompt included; by default, DEFAULT_WORDS after the prompt
    about: bool = False  # the prompt may stand anywhere in the line

    def words_after(self, prompt: int) -> int:
        """Return how many words may follow a prompt of `prompt` words.

        A prompt that would use up the whole limit does not count against it.
        """
        return self.words - prompt if self.words and prompt < self.words else self.words or DEFAULT_WORDS
