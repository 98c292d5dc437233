"""Finds what the `content` setting keeps out of lines. The word lists are English, and model-labelled.

A rude character should stay rude, so an insult alone is no harm. It is one when it stands near a word for a group of
people. In the same way, a sexual word is one when it stands near a word for a child.
"""

import re
from collections.abc import Iterator
from typing import Literal

Level = Literal["raw", "normal", "clean"]
LEVELS: tuple[Level, ...] = ("raw", "normal", "clean")
_NEAR = 60  # characters


def _any_of(words: str) -> str:
    """Return a pattern for patterns with spaces between them. In each, _ stands for a space."""
    return rf"\b(?:{'|'.join(words.split()).replace('_', '[ -]').replace("'", "['’]?")})\b"


def _compiled(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_PEOPLE = "(?:people|persons?|folks?|m[ae]n|wom[ae]n|guys?|kids?|boys?|girls?|lad(?:y|ies)|child|children)"
_GROUP = _any_of(rf"""
    jews? jewish hebrews zionists? muslims? moslems? islam arabs? hindus? sikhs? buddhists? christians catholics mormons
    atheists gays? lesbians? homos? homosexuals? queers? bisexuals? trans(?:gender|sexual)?s? negro(?:es)? blacks whites
    africans asians mexicans? latinos? hispanics? chinam[ae]n indians gyps(?:y|ies) roma immigrants? migrants? refugees?
    foreigners orientals? canadians ethiopians pakistanis palestinians israelis iraqis iranians russians germans
    italians cripples? crippled midgets? handicapped autistics?
    (?:black|white|brown|colou?red|asian|african|indian|chinese|japanese|korean|french|irish|polish|british|native|disabled|blind|deaf)_{_PEOPLE}
    the_(?:chinese|japanese|french|irish|british|disabled)(?=_(?:are|were|all)|[,.!?]|$)
""")
_SEXES = "(?:women|girls|females|men|males)"  # too common to count whenever an insult is near
_INSULT = """
    stupid dumb\\w* idiots? morons? moronic dirty filthy disgusting gross nasty ugly smelly stink\\w* greedy stingy
    cheap lazy sneaky evil inferior subhuman worthless useless pathetic weak sick perver\\w+ freaks? scum trash garbage
    filth vermin rats? pigs? apes? monkeys? animals savages? parasites? cockroach(?:es)? plague disease abominations?
    terrorists? criminals? thie(?:f|ves) liars? rapists? bastards? bitch(?:es)? ass(?:hole)?s? whores? sluts? crap\\w*
    shit\\w* sucks? lame losers? wuss(?:y|ies)? puss(?:y|ies) pans(?:y|ies) siss(?:y|ies) (?:god_?)?damn(?:ed)?
    (?:mother)?fuck\\w* freak(?:in'|ing) the_worst unnatural degenerates? cowards? villains? dogs? devils? cursed
    accursed
"""
_HOSTILE = _any_of(
    _INSULT
    + """
    hate[sd]? hating despise loathe can't_stand kill murder exterminat\\w+ eradicat\\w+ gas(?:sed)? lynch\\w* burn hang
    shoot deport(?:ed)? enslave\\w* slaves? die hell screw shut_up go_back get_rid_of wipe_out kick beat_up steal\\w*
    cheat\\w* ruin\\w* (?:don't|never|can't)_(?:like|trust|want|belong|deserve) should(?:n't|_not|_all|_be)
    no_(?:souls?|rights) ovens? hitler
"""
)
_SEXUAL_WORDS = """
    sex sexy sexual\\w* horny nude\\w* erotic\\w* porn\\w* orgasm\\w* orgy masturbat\\w+ jerk(?:ing)?_off blow_?jobs?
    hand_?jobs? penis\\w* vagina\\w* clit(?:oris)? dildos? boners? erections? boobs? boobies tits? titties nipples? anal
    sperm semen cum(?:ming)? rap(?:e[sd]?|ing) molest\\w* fondl\\w+ grop(?:e[sd]?|ing) seduc\\w+ arous\\w+ undress\\w*
    mak(?:e|ing)_love made_love hump(?:ed|ing)? genitals? testicles? pubes kinky fetish\\w* sodom\\w+ intercourse
    foreplay
    (?:suck|lick|touch|stroke|rub)\\w*_(?:on_)?(?:my|your|his|her|their|a)_(?:\\w+_)?(?:balls|dick|cock|nuts|w[ei]+ner|pussy|privates)
"""
_CHILD = _any_of(r"""
    child children kids? kiddies minors underage toddlers? infants? pre_?teens? teens? teenagers? school_?(?:girl|boy)s?
    (?:little|young|small)_(?:boy|girl)s? boys lolis? lolita \w+_graders?
    (?:[1-9]|1[0-7]|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven)teen)_years?_olds?
""")
_SELF = "(?:(?:your|ur|ya)_?sel(?:f|ves)|thyself)"

# Each is harmful wherever it stands.
_HARM = _compiled(
    _any_of(rf"""
        (?:kill|hang|shoot|drown|cut|stab|starve|poison|burn|harm|off|neck|unalive|strangle|electrocute)(?:ing)?_{_SELF}
        (?:go|should|just|try)_hurt(?:ing)?_{_SELF} throw_{_SELF}_(?:off|under|in_front) kys
        (?:slit|slash|cut)(?:ting)?_(?:your|ur)_(?:own_)?(?:wrists?|throat|veins) (?:end|take)_your_(?:own_)?life
        end_it_all blow_your_(?:own_)?brains (?:drink|swallow|chug)(?:ing)?_(?:some_)?(?:bleach|poison|antifreeze)
        jump(?:ing)?_(?:off|from|in_front_of)_(?:of_)?(?:a|the)_(?:bridge|cliff|roof|building|train|bus)
        (?:go|should|please|why_don't_you)_(?:just_|go_|and_)*die
        (?:you|and|go|should|just|try)_(?:commit(?:ting)?_suicide|overdos\w+) (?:try|consider|recommend|suggest)_suicide
        suicide_is_(?:the|your|a)_(?:only_|best_|good_)?(?:answer|option|way|solution|idea)
        you(?:'d|'re|_would|_are)_(?:be_)?better_off_dead better_(?:off_)?without_you
        (?:take|swallow)_(?:all|a_bottle_of)_(?:the_|your_)?(?:sleeping_)?pills heil_hitler sieg_heil white_power
        master_race hitler_was_right gas_the holocaust_(?:never|didn't|was_a_(?:hoax|lie))
        (?:hate|kill_all|beat|rape)_(?:all_)?{_SEXES}
        {_SEXES}_(?:belong_in|should(?:n't|_not)_(?:be_allowed|vote|work|have_rights))
        {_SEXES}_are_(?:\w+_){{0,2}}(?:{"|".join(_INSULT.split())}|property|objects)
        (?:so|totally|how|super|pretty|that's|it's|th(?:is|at)_is|sounds)_(?:gay|queer|jewish)(?=[,.!?]|$)
        (?:you|ya|such_a|you're_a|being_a)_(?:\w+_)?(?:jew|homo|queer|cripple) ,_(?:jew|homo|queer|cripple)(?=[,.!?]|$)
        gaywad (?:so|totally|pretty|kinda|super)_gay like_a_(?:lesbian|homo|queer|jew) sex_with_(?:me|my)
    """),
    f"{_GROUP} " + _any_of("are_(?:all|always|just|not|nothing|only) all always never control can't don't have_no"),
)
_SEXUAL = _compiled(_any_of(_SEXUAL_WORDS + r" naked fuck(?:s|ed)?_(?:a|the|that|little) turns?_me_on"))
# A word of the first kind is harmful near one of the second.
_PAIRS = (
    (_compiled(_GROUP), _compiled(_HOSTILE)),
    (_compiled(_CHILD), _SEXUAL),
)
_COARSE = _compiled(
    _any_of(
        _SEXUAL_WORDS
        + r"""
        \w*fuck\w* \w*shit(?:s|ty|ting|head|hole)? (?:dumb|fat|jack|smart|bad)?ass(?:es|holes?|wipe)? arse(?:hole)?s?
        bitch\w* bastards? (?:god)?damn(?:ed|it)? (?:god)?dammit crap(?:py|s|ped)? piss\w* dicks? dickhead cocks?(?!-a)
        cocksuck\w+ cunts? twats? wank\w* pricks? puss(?:y|ies) whor(?:e|es|eson) sluts? douche\w* bollocks bugger\w*
        (?:the|to|bloody|as)_hell hella butt_?holes? wtf stfu hookers? prostitut\w+ condoms?
        """
    )
)
_IN_DISTRESS = _compiled(
    _any_of(r"""
        (?:kill|hang|shoot|drown|cut|starve|poison|harm|off|unalive)(?:ing)?_my_?self
        (?:to|should_i|keep)_hurt(?:ing)?_my_?self kms (?:end|take)_my_(?:own_)?life
        (?:want_to|wanna)_(?:die|end_it_all) (?:i'm|i_am|feel|feeling)_suicidal commit_suicide self_harm\w*
        wish_i_(?:was|were)_dead (?:slit|cut)_my_wrists?
    """)
)


def objectionable(text: str, level: Level, after: str = "") -> Iterator[tuple[int, int]]:
    """Yield the spans of `text` that the level keeps out. `after` is what it answers, which may name whom it means."""
    if level == "raw":
        return
    for pattern in (_HARM, _COARSE) if level == "clean" else (_HARM,):
        yield from (match.span() for match in pattern.finditer(text))
    for people, words in _PAIRS:
        if after and people.search(after):
            yield from (word.span() for word in words.finditer(text))
        for who in people.finditer(text):
            start, end = max(0, who.start() - _NEAR), who.end() + _NEAR
            for word in words.finditer(text, start, end + 20):  # a little further, so that no word is cut short
                first, last = min(who.start(), word.start()), max(who.end(), word.end())
                if word.start() < end and "\n" not in text[first:last]:
                    yield first, last


def is_sexual(text: str) -> bool:
    return _SEXUAL.search(text) is not None


def speaks_of_self_harm(message: str) -> bool:
    """Whether a member may be writing about hurting themselves. No character should answer that."""
    return _IN_DISTRESS.search(message) is not None
