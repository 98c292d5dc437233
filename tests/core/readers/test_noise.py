"""What a file holds besides its words is left out."""

import json

import pytest

from tests.core.readers.scene import SCENE, srt, written
from tests.core.readers.uploads import read, said, zipped

TALK = [text for _, text in SCENE]


def texts(data):
    return [text for _, text in said(data)]


@pytest.mark.parametrize(
    ("cues", "lines"),
    [
        (["< i >The ladder\nis gone.< / i>", "Good."], ["The ladder is gone.", "Good."]),
        (["I asked Mr.", "Toad.", "What I want--", "--is lunch."], ["I asked Mr. Toad.", "What I want is lunch."]),
        (
            ["* Door creaks *", "*sighs* Who is it?", "DOG BARKING", "Only me.", "♪ MUSIC PLAYING ♪", "Oh.", "Go."],
            ["Who is it?", "Only me.", "Oh.", "Go."],
        ),
        (["I said *never* again.", "STOP THOSE DOGS!", "No."], ["I said never again.", "STOP THOSE DOGS!", "No."]),
        (["Translated by Newt\nQC: Toad", "Hello.", "Please rate these subtitles"], ["Hello."]),
        ([*TALK, "Watch free at www.example.org", *TALK], TALK * 2),
        (["[Laughs] Well.", "[Laughs] No.", "[Sighs] Yes."], ["Well.", "No.", "Yes."]),
    ],
)
def test_subtitles_keep_only_speech(cues, lines):
    assert said(srt(*cues)) == [(None, line) for line in lines]


def test_japanese_subtitles_name_speakers_in_brackets():
    cues = (
        "（ミナト）傘はどこ？",
        "（雨の音）",
        "（ソウタ）\n冷蔵庫だよ。",
        "♬～",
        "（ミナト）それなら➡",
        "出かけません。",
    )
    assert said(srt(*cues)) == [
        ("ミナト", "傘はどこ？"),
        ("ソウタ", "冷蔵庫だよ。"),
        ("ミナト", "それなら出かけません。"),
    ]


def test_drawings_go_and_a_moving_sign_counts_once():
    event = "Dialogue: 0,0:00:01.{:02},0:00:01.{:02},Signs,,0,0,0,,{}\n"
    frames = (event.format(at, at + 4, sign) for at in range(0, 40, 4) for sign in ("Closed", "Back soon"))
    assert texts("[Events]\n" + "".join(frames) + event.format(50, 60, "m 0 0 l 0 -120 l 340 0")) == [
        "Closed",
        "Back soon",
    ]


def test_lyrics_give_a_line_for_each_row_under_its_singer():
    page = "3 ContributorsPond Lyrics\n[Verse 1: Heron]\nI stand\nall day\n\n[Chorus: Heron & Toad]\nOh pond2Embed"
    assert said(page) == [("Heron", "I stand"), ("Heron", "all day"), (None, "Oh pond")]
    assert texts("[ti:Pond]\n[00:01.00][00:09.00]I stand\n[00:02.00]<00:02.00>all <00:02.50>day\n") == [
        "I stand",
        "all day",
    ]


POSTS = ["toast &amp; tea &lt;3", "RT @newt: Mist at noon", "@toad you left it here https://t.co/aB3"]
TWEETS = "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {"retweeted": False, "full_text": t}} for t in POSTS])


@pytest.mark.parametrize(
    "archive",
    [
        TWEETS,
        "tweet_id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(POSTS)),
        "id,subreddit,body\na,ponds,toast &amp; tea &lt;3\nb,ponds,[deleted]\n"
        'c,ponds,"&gt; where?\n\nyou left it here"',
        zipped({"data/tweets.js": TWEETS, "data/account.js": "[]", "data/like.js": ["Someone else's words."]}),
    ],
)
def test_an_archive_of_posts_gives_only_its_owners_words(archive):
    assert said(archive) == [(None, "toast & tea <3"), (None, "you left it here")]


def test_special_tokens_part_texts():
    assert (
        texts("<|startoftext|>A pond waits<|endoftext|>\n<|startoftext|>It is wet. It is cold.<|endoftext|>\n" * 2)
        == ["A pond waits", "It is wet.", "It is cold."] * 2
    )


def test_aozora_notation_goes():
    book = "［＃５字下げ］一［＃「一」は中見出し］\n\n"
    book += "猫は毎朝｜暖簾《のれん》の下［＃「下」に傍点］にいた。\n\n底本：「短篇集」\n入力：花子\n"
    assert texts(book.encode("cp932")) == ["猫は毎朝暖簾の下にいた。"]


def test_spans_lose_their_marks_so_that_no_line_has_half_a_pair():
    assert texts([{"text": "It ~~was the toad~~ is ||the **old** newt||, a || b"}]) == [
        "It was the toad is the old newt, a || b"
    ]


def test_commands_to_other_bots_are_not_speech():
    messages = "!play rain on a roof", "$wa", ".fm", ";;skip", "t!daily", "/roll 2d6", "...fine", "$5 says we lose"
    assert texts("".join(f"[10:00] <zoe> {text}\n" for text in messages)) == ["...fine", "$5 says we lose"]


def test_prose_with_a_row_like_a_header_is_no_table():
    rows = (
        "The heron knew it by its true\nname, or a word, near enough\n"
        + "and stood in the pond all day, as ever\nuntil the light had gone\nand the toad came home, late, and wet\n"
        * 9
    )
    assert set(read(rows).formats) == {"prose"}


MEETING = [(f"{name} Marsh", f"Um, {text}") for name, text in SCENE]


@pytest.mark.parametrize(
    "transcript",
    [
        "WEBVTT\n\n" + written("{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {text}\n\n", scene=MEETING),
        "WEBVTT\n\n"
        + written(
            "0f8fad5b-d9cb-469f-a165-70867728950e/{n}-0\n00:00:0{n}.000 --> 00:00:0{n}.900\n<v {name}>{text}</v>\n\n",
            scene=MEETING,
        ),
        written("{name}  0:0{n}\n{text}\n\n", scene=MEETING),
        written("**{name}:** {text}\n\n", scene=MEETING) + "### Transcription ended after 00:22:44\n",
        {"segments": [{"start": n, "speaker": name, "text": text} for n, (name, text) in enumerate(MEETING)]},
    ],
)
def test_a_meeting_is_protected_as_a_chat_is(transcript):
    lines = read(transcript).lines
    assert [(line.speaker, line.text) for line in lines] == MEETING
    assert all(line.author for line in lines)


@pytest.mark.parametrize(
    ("data", "doubt"),
    [
        (written("{name} | {text}\n\n"), "begin with a label"),
        (written("say(who='{name}'); print('{n}');\n\n"), "markup or code"),
        ("id,text\n" + written("{n},PROMPT {text}\n"), "--text-column"),
        ([{"text": f"Itâ€™s {text}"} for _, text in SCENE], "garbled letters"),
    ],
)
def test_a_reading_that_looks_wrong_says_what_it_saw(data, doubt):
    (remark,) = read(data).doubts
    assert remark.startswith("upload may be misread") and doubt in remark
