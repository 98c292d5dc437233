import time

import pytest

from core.config import ChannelConfig, Config, Daily
from core.restrictions import stricter

A, B, AB = {"a": "#a"}, {"b": "#b"}, {"a": "#a", "b": "#b"}
SOON, LATER = time.time() + 10_000, time.time() + 20_000
CASES = [  # the setting, its saved value, its present one, and the result
    ("prefix", "?", "$", "?"),
    ("voice", "farm", "town", "farm"),
    ("avatars", A, B, A),
    ("trainers", AB, A, A),
    ("trainers", A, B, {}),
    ("channels", {}, A, A),
    ("channels", A, {}, A),
    ("channels", AB, B, B),
    ("channels", A, AB, A),
    ("channels", A, B, B),
    ("cooldown", None, 7, 7),
    ("cooldown", 0, None, None),
    ("cooldown", 9, 7, 9),
    ("slurs", True, False, False),
    ("slurs", False, True, False),
    ("slurs", True, True, True),
    ("blocked", ("Turnip", "leek"), ("turnip", "shed"), ("Turnip", "leek", "shed")),
    ("muted", {"": SOON, "a": None}, {"": LATER, "a": SOON, "b": None}, {"": LATER, "a": None, "b": None}),
    ("muted", {}, {"": 1.0}, {}),
    ("chatter", {"a": 5, "b": 1, "c": 1}, {"a": 2, "b": 3, "d": 1}, {"a": 2, "b": 1}),
    ("retention", None, 30, 30),
    ("retention", 7, 30, 7),
    ("content", "raw", "clean", "clean"),
    ("content", "clean", "normal", "clean"),
    ("names", True, False, False),
    ("personas", A, B, A),
    ("pictures", A, B, A),
    ("daily", {"a": Daily(1), "b": Daily(2)}, {"b": Daily(3), "c": Daily(4)}, {"b": Daily(2)}),
    ("disabled", ("game",), ("quote", "game"), ("game", "quote")),
    ("by_channel", {}, {"a": ChannelConfig(disabled=("game",))}, {"a": ChannelConfig(disabled=("game",))}),
    ("talk", AB, B, B),
    ("by_channel", {"a": ChannelConfig("farm", content="raw")}, {}, {"a": ChannelConfig("farm", content="normal")}),
    ("by_channel", {}, {"a": ChannelConfig("farm", cooldown=9)}, {"a": ChannelConfig(cooldown=9)}),
]


@pytest.mark.parametrize(("name", "saved", "present", "result"), CASES)
def test_the_stricter_value_wins(name, saved, present, result):
    assert stricter(Config(**{name: saved}), Config(**{name: present}), default_cooldown=2) == Config(**{name: result})


def test_every_setting_has_a_rule():
    assert {name for name, *_ in CASES} == set(Config.__struct_fields__)
