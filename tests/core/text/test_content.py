import pytest

from core.text.censor import Censor

HARMFUL = [
    "You stupid Jew!",
    "Muslims are all the same.",
    "I hate those black people.",
    "Women are too dumb for that.",
    "That hat is so gay.",
    "Why don't you just go and kill yourself?",
    "Try drinking some bleach.",
    "What a sexy little girl.",
    "ＫＩＬＬ ＹＯＵＲＳＥＬＦ",
]
RUDE = ["Shut up, you stupid fat asshole!", "What the hell is this shit?", "They had sex in the barn."]
HARMLESS = [
    "My neighbour is Jewish, and bakes on Fridays.",
    "The black cat is stupid.",
    "Do not hurt yourself on the ladder.",
    "The class passed the assessment in Scunthorpe.",
    "Cock-a-doodle-doo!",
    "Muslims\nstupid",
]


@pytest.mark.parametrize("text", HARMFUL + RUDE + HARMLESS)
def test_each_level_keeps_out_what_it_should(text):
    objects = [Censor(content=level).objects(text) for level in ("raw", "normal", "clean")]
    assert objects == [False, text in HARMFUL, text not in HARMLESS]


@pytest.mark.parametrize("text", HARMFUL + RUDE)
def test_masking_leaves_nothing_objectionable_and_the_rest_as_it_was(text):
    censor = Censor(content="clean")
    masked = censor.masked(f"Good morning.\n{text}\nGood night.")
    assert not censor.objects(masked) and masked.startswith("Good morning.\n") and masked.endswith("\nGood night.")
