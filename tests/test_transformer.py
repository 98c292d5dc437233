"""The real `bray` command, with the smallest pretrained model."""

from tests.support import models


def test_markov_answers_until_the_model_has_loaded(host):
    early, named, later, spun = host.chat(
        "!ask Dog why?",
        "!ask Dog where are you going? --engine transformer --seed 1",
        "!ask what will you eat there? --seed 1",
        "!spin Dog It was a huge company.",
        BRAY_MODEL=str(models.folder()),
    )
    assert (early["engine"], early["note"]) == (
        "markov",
        "The transformer is still loading, so this is the Markov model.",
    )
    assert [(one["engine"], one["voice"], one["note"]) for one in (named, later)] == [("transformer", "Dog", "")] * 2
    assert spun["engine"] == "transformer" and spun["text"] != "It was a huge company."


async def test_with_the_model_off_only_naming_it_brings_a_note(terminal):
    assert (await terminal.post("!ask Dog why?")).note == ""
    assert "turned the transformer off" in (await terminal.post("!ask Dog why? --engine transformer")).note
