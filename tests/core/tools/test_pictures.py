import io
import itertools
import warnings

import numpy as np
import pytest
from PIL import Image

from core.tools.pictures import canvas, tree, word_map
from core.tools.pictures.tree import Branch, draw_tree
from core.tools.pictures.word_map import Spot, draw_map
from core.tools.vectors import unit

SCRIPTS = ["寶玉", "ひらがな", "안녕", "привет", "مرحبا", "שלום", "नमस्ते", "สวัสดี", "Straße", "😂", "❤️"]
AWKWARD = [*SCRIPTS, "Donaudampfschifffahrtsgesellschaft" * 3, r"$\frac{$", "extraordinarily", "W" * 12]


@pytest.fixture
def labels(monkeypatch):
    """Collect the visible labels of the picture that a test draws."""
    texts = []

    def keep(axes):
        texts.extend(text for text in axes.texts if text.get_visible())
        return canvas.png(axes)

    for module in (tree, word_map):
        monkeypatch.setattr(module, "png", keep)
    return texts


def assert_legible(picture, labels):
    image = Image.open(io.BytesIO(picture))
    assert (image.width, image.getchannel("A").getextrema()) == (3 * canvas.WIDTH, (255, 255))
    boxes = [text.get_window_extent().padded(-1) for text in labels]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert all(box.x0 > 0 and box.y0 > 0 and box.x1 < image.width and box.y1 < image.height for box in boxes)
    assert min(text.get_fontsize() for text in labels) > 10


def test_a_full_tree_of_awkward_words_is_legible(labels):
    words = itertools.cycle(AWKWARD)

    def branches(*counts):
        return [Branch(next(words), 0.0001, branches(*counts[1:])) for _ in range(counts[0])] if counts else []

    assert_legible(draw_tree("so long " * 50 + "the end", [*branches(3, 2, 3), *branches(1, 1), *branches(1)]), labels)
    assert labels[0].get_text().endswith("the end …")


@pytest.mark.parametrize(("count", "spread"), [(30, 1), (30, 0), (2, 1)])
def test_a_map_has_every_word_and_none_covers_another(labels, count, spread):
    spots = [Spot(word, number % 2) for number, word in enumerate((AWKWARD * 2)[:count])]
    vectors = unit(1 + spread * np.random.default_rng(0).standard_normal((count, 8), np.float32))
    assert_legible(draw_map(spots, vectors), labels)
    assert len(labels) == count


def test_a_map_keeps_like_words_together():
    vectors = unit(np.eye(3).repeat(4, 0) + np.random.default_rng(0).normal(0, 0.1, (12, 3)))
    points = word_map.flatten(vectors)
    nearest = np.linalg.norm(points[:, None] - points, axis=2).argsort()[:, 1]
    assert (nearest // 4 == np.arange(12) // 4).all()


@pytest.mark.parametrize(("words", "boxes"), [(" ".join(SCRIPTS), False), ("𝔄 ☃", False), ("\u0378", True)])
def test_only_a_character_that_no_font_has_is_a_box(words, boxes):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        canvas.width_of(canvas.label(canvas.sheet(50), words, 14))
    assert any("missing from font" in str(warning.message) for warning in caught) == boxes


def test_a_label_is_one_row_of_plain_text():
    text = canvas.label(canvas.sheet(50), "$x^2$\nis\x1b \u202eat https://example.com/x noon", 14)
    assert (text.get_text(), text.get_parse_math()) == ("$x^2$ is at noon", False)
