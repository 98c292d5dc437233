import base64
import struct

import pytest

from tests.core.readers.uploads import PNG, as_bytes, read, refusal, said

FIELDS = {
    "name": "Marrow Finch",
    "description": "{{char}} keeps a lighthouse and distrusts {{user}}.",
    "personality": "gruff",
    "first_mes": "*He holds the door.* Wipe your feet, {{user}}.",
    "alternate_greetings": ['He looks up. "Another one," he says, "off the rocks?"'],
    "mes_example": "<START>\n{{user}}: What time is it?\n{{char}}: *He shrugs.* It is *very* late.\n<START>\n",
    "system_prompt": "Stay in character.",
    "character_book": {"entries": [{"name": "Gull", "content": "A bird.", "date": "2024-01-31 10:00"}]},
}
CARD = {"spec": "chara_card_v2", "data": FIELDS}
LINES = [("Marrow Finch", text) for text in ("Wipe your feet.", "Another one, off the rocks?", "It is very late.")]


def picture(**cards):
    texts = (keyword.encode() + b"\0" + base64.b64encode(as_bytes(card)) for keyword, card in cards.items())
    return PNG[:33] + b"".join(struct.pack(">I4s", len(text), b"tEXt") + text + bytes(4) for text in texts)


@pytest.mark.parametrize(
    "card", [CARD, FIELDS, picture(chara=CARD), picture(chara={**FIELDS, "name": "Old"}, ccv3=CARD)]
)
def test_a_card_gives_what_its_character_says_aloud(card):
    assert said(card) == LINES


def test_a_card_gives_a_persona_and_a_picture_and_counts_what_it_skips():
    reading = read(picture(chara=CARD))
    (card,) = reading.cards
    assert card.persona == "Marrow Finch keeps a lighthouse and distrusts the user. gruff."
    assert card.picture == picture(chara=CARD)
    assert {"system prompts", "lorebooks"} <= reading.skipped.keys()


def test_a_long_description_is_cut_at_a_sentence():
    (card,) = read({**FIELDS, "description": "He winds the lamp. " * 200}).cards
    assert 900 < len(card.persona) <= 1000
    assert card.persona.endswith("lamp.")


def test_a_picture_without_a_card_and_a_card_without_a_name_are_refused():
    assert "is an image" in refusal(PNG)
    assert "without a name" in refusal({**FIELDS, "name": " "})
