import pytest

from core.corpora.catalog import Catalog, Corpus, Source, Speaker
from core.corpora.speakers import likely_aliases
from core.corpora.voices import CatalogVoices, Voice, VoiceResolver
from core.errors import Refusal
from core.text.names import name_key


def corpus(name, trained, speakers, chat=False, **more):
    cast = tuple(Speaker(speaker, 1, words) for speaker, words in speakers.items())
    return Corpus(
        name,
        (Source("s", "", "", "", "", 1, 1, chat),),
        trained,
        words=sum(speakers.values()) or 50,
        speakers=cast,
        **more,
    )


def directory(*corpora, shared=False):
    return CatalogVoices(Catalog({name_key(one.name): one for one in corpora}), shared)


OWN = directory(
    corpus("old", 1, {"Donkey": 9000, "Fiona": 5000, "Mr. Tweek": 300, "Mrs. Tweek": 300, "Lord": 250}),
    corpus("shrek", 2, {"Shrek": 4000, "Donkey": 3000, "Lord Farquaad": 600, "All": 3}, aliases={"maximus": "Shrek"}),
    corpus("gossip", 3, {"Ann": 500}, chat=True, home="mods"),
)
SHARED = directory(corpus("bremen", 1, {"Donkey": 5000, "Cat": 1000, "Dog": 1000}), shared=True)


def resolve(text, channel="general", chosen=None, own=OWN):
    voice, words = VoiceResolver(own, SHARED, (channel,), chosen).resolve(
        text, lambda voice, word: {"dog": 10}.get(word, 9)
    )
    return voice.path, words


@pytest.mark.parametrize(
    ("text", "path", "words"),
    [
        ("", "shrek/", ""),
        ("donkey, I say", "shrek/Donkey", "I say"),  # the default corpus beats the larger
        ("Shrek", "shrek/Shrek", ""),  # a speaker beats a corpus
        ("Fiona - no", "old/Fiona", "- no"),
        ("lord farquaad is", "shrek/Lord Farquaad", "is"),
        ("Lord above", "old/Lord", "above"),
        ("FARQUAAD", "shrek/Lord Farquaad", ""),
        ("Maximus", "shrek/Shrek", ""),
        ("mr tweek", "old/Mr. Tweek", ""),
        ("Tweek", "shrek/", "Tweek"),
        ("all right", "shrek/", "all right"),
        ("dog days", "shrek/", "dog days"),
        ("cat nap", "shared/bremen/Cat", "nap"),
        ('"Donkey" is', "shrek/", "Donkey is"),
        ("Donkey “Fiona”", "shrek/Donkey", "Fiona"),
        ("old/donkey hi", "old/Donkey", "hi"),
        ("shrek/ Donkey", "shrek/", "Donkey"),
        ("shrek/All right", "shrek/All", "right"),
        ("shared/Donkey", "shared/bremen/Donkey", ""),
        ("shared/bremen/Dog", "shared/bremen/Dog", ""),
        ("bremen/", "shared/bremen/", ""),
        ("Ann", "shrek/", "Ann"),
    ],
)
def test_how_a_request_is_read(text, path, words):
    assert resolve(text) == (path, words)


def test_with_nothing_trained_the_starters_speak():
    assert resolve("dog days", own=directory()) == ("shared/bremen/Dog", "days")


def test_an_admins_default_holds_until_it_is_gone():
    assert resolve("Donkey", chosen="old/Fiona") == ("old/Donkey", "")
    assert resolve("hello", chosen="old/Fiona") == ("old/Fiona", "hello")
    assert resolve("hello", chosen="gone/") == ("shrek/", "hello")


def test_a_chat_export_is_heard_only_at_home_and_is_no_default_even_there():
    assert resolve("Ann", "mods") == ("gossip/Ann", "")
    assert resolve("", "mods") == ("shrek/", "")
    assert resolve("", chosen="gossip/") == ("shrek/", "")
    for text in ("gossip", "gossip/", "gossip/Ann"):
        with pytest.raises(Refusal, match="only in the channel"):
            resolve(text)


@pytest.mark.parametrize(
    ("text", "hint"), [("shrek/Donky", "Donkey"), ("shrke/Donkey", "shrek/"), ("shared/Kat", "!voices")]
)
def test_a_mistyped_path_gets_a_hint(text, hint):
    with pytest.raises(Refusal, match=hint):
        resolve(text)


def test_likely_aliases_are_titles_and_slips_but_not_relatives():
    names = ["Cartman", "Officer Barbrady", "Mr. Tweek", "Mephesto", "Guard", "Stan", "Grandpa"]
    others = ["Grandma", "Barbrady", "Mrs. Tweek", "Mrs. Cartman", "Mephisto", "Guards", "Guard 2", "Stan's Mom"]
    pairs = likely_aliases([Speaker(name, 9 if name in (*names, "Grandma") else 1, 1) for name in names + others])
    assert pairs == [("Barbrady", "Officer Barbrady"), ("Mephisto", "Mephesto")]


SAGA = directory(
    corpus(
        "saga",
        1,
        {
            "Odile Varnock": 9000,
            "Tuck Varnock": 4000,
            "Mrs. Quillfeather": 4000,
            "Will Tessaly": 3000,
            "Zoë Brandvold": 2000,
            "Rook_the_Porter": 1000,
            "Odile's Cat": 900,
            "Quillfeather": 210,
            "Odile Marsh": 20,
            "Pipkin": 9,
            "Old Man": 5,
        },
    )
)


def speak(text):
    voice, words = VoiceResolver(SAGA, SHARED, ("general",), None).resolve(text, lambda *_: 0, strict=True)
    return voice.name, words


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("odile who tied", "Odile Varnock", "who tied"),
        ("saga/Odile", "Odile Varnock", ""),
        ("Captain Tessaly", "Will Tessaly", ""),
        ("Will you", "Will Tessaly", "you"),
        ("will you", "saga", "will you"),
        ("zoe", "Zoë Brandvold", ""),
        ("Rook", "Rook_the_Porter", ""),
        ("Quillfeather", "Mrs. Quillfeather", ""),
        ("saga/Quillfeather", "Quillfeather", ""),
        ("pipkin asks", "Pipkin", "asks"),
        ("Odile Marsh", "Odile Marsh", ""),
        ("Old Man", "Old Man", ""),
        ("old man river", "saga", "old man river"),
        ('"Varnock" is', "saga", "Varnock is"),
    ],
)
def test_a_name_is_found_as_people_type_it(text, name, words):
    assert speak(text) == (name, words)


@pytest.mark.parametrize("text", ["Varnock", "varnock is late", "saga/Varnock"])
def test_an_ambiguous_name_gets_the_choices(text):
    with pytest.raises(Refusal, match="could be Odile Varnock or Tuck Varnock"):
        speak(text)


def test_a_near_miss_gets_a_suggestion_and_no_line():
    with pytest.raises(Refusal, match="Did you mean Odile Varnock"):
        speak("Odille")


def test_a_card_gives_its_character_a_persona_even_under_an_alias():
    source = Source("s", "", "", "", "", 1, 1, personas=(("Marrow", "A keeper."),))
    cast = (Speaker("Finch", 1, 9), Speaker("Gull", 1, 9))
    tower = Corpus("tower", (source,), speakers=cast, aliases={"marrow": "Finch"})
    assert [Voice(tower, speaker).persona for speaker in (0, 1, None)] == ["A keeper.", "", ""]
