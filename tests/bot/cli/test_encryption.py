from tests.support import samples
from tests.support.traces import on_disk

KEY = {"BRAY_ENCRYPTION_KEY": "a key that is long enough"}


def test_a_key_added_later_encrypts_what_is_there_and_no_other_key_opens_it(host):
    data = host.folder / "data"
    (host.folder / "play.txt").write_bytes(samples.script(Yak="zqxjkv comet", Emu="b"))
    before = host.chat("!train farm play.txt", "!block zqxjkvb", "!privacy optout", "!speak Yak zqxjkv --seed 1")[-1]
    assert on_disk(data, "zqxjkv")

    learning = KEY | {"BRAY_LEARN_FROM_CHAT": "true"}
    host.chat("!learn on", "My zqxjkvc is learned.", "!privacy optin", "My zqxjkvc is learned.", **learning)
    assert on_disk(data, "zqxjkv") == []

    for wrong, says in (({}, "is not set"), ({"BRAY_ENCRYPTION_KEY": "another key, as long"}, "is not the key")):
        refused = host.run("chat", input="!forget farm --yes", **wrong)
        assert (refused.returncode, refused.stdout, f"BRAY_ENCRYPTION_KEY {says}" in refused.stderr) == (1, "", True)
        assert "Traceback" not in refused.stderr
    after, learned = host.chat("!speak Yak zqxjkv --seed 1", "!learn", **KEY)
    assert after["text"] == before["text"]
    assert "1 line" in learned["text"]


def test_learning_needs_a_key_of_some_length(host):
    assert "needs BRAY_ENCRYPTION_KEY" in host.run("doctor", BRAY_LEARN_FROM_CHAT="true").stderr
    assert "fewer than 16" in host.run("doctor", BRAY_ENCRYPTION_KEY="short").stderr
