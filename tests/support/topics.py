"""A corpus whose words fall into known groups, each with company of its own."""

import random

GROUPS = {
    "apple plum pear fig": ("ate peeled baked", "sweet ripe sour"),
    "hammer saw chisel drill": ("swung oiled borrowed", "rusty heavy blunt"),
    "river lake pond brook": ("crossed swam fished", "deep muddy icy"),
}


def lines(count=300, groups=GROUPS):
    rng, rows = random.Random(0), list(groups.items()) * (count // len(groups))
    picks = ([rng.choice(words.split()) for words in (*company, nouns)] for nouns, company in rows)
    return [f"She {verb} the {adjective} {noun} and left." for verb, adjective, noun in picks]


def script():
    """Ann speaks of everything, and Bob of figs, plums and his kettle."""
    bobs = lines(60, {"fig plum": ("ate peeled baked", "sweet ripe sour")})
    return "\n".join(
        [*(f"ANN: {line}" for line in lines(1500)), *(f"BOB: {line}" for line in [*bobs, *["Kettle, kettle!"] * 2])]
    )


def varied():
    """No line comes twice, so that some can be held out."""
    return [line.replace("She", f"At {number} she") for number, line in enumerate(lines())]
