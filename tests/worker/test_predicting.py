from functools import partial

import pytest

from core.text.censor import Censor
from core.tools.guessing import next_words
from core.tools.passage import Passage
from tests.support import news
from worker.handlers.predict import branches


def paths(forks, before=""):
    for branch in forks:
        yield f"{before} {branch.word}".strip(), branch.probability
        yield from paths(branch.children, f"{before} {branch.word}")


def tree(text, *blocked):
    scorer = news.scorer()
    return dict(
        paths(
            branches(
                scorer.grammar.model,
                partial(next_words, scorer),
                Passage(text, scorer.grammar).words,
                text,
                Censor(blocked=blocked),
            )
        )
    )


def test_a_branch_has_the_probability_of_its_whole_path_and_is_short():
    found = tree("We")
    assert [found[path] for path in ("feed", "feed tame", "feed tame cats")] == pytest.approx(
        [0.5, 0.25, 0.125], rel=0.3
    )
    assert max(len(path.split()) for path in found) == 3


def test_no_path_completes_a_blocked_phrase():
    found = tree("We", "cats", "we feed", "keep tame")
    assert "keep hungry dogs" in found
    assert not [path for path in found if "cats" in path or path.startswith(("feed", "keep tame"))]
