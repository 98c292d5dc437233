import io

import numpy as np
import pytest
from PIL import Image

from core.corpora.catalog import Measurement
from core.errors import Refusal
from core.tools.pictures import card, curve
from core.tools.pictures.avatar import avatar_from


@pytest.mark.parametrize(
    "text",
    [
        "No.",
        "W" * 200,
        "i " * 400,
        "吾輩は猫である。「名前」はまだ無い。" * 4,
        "عبدتني جزيرة صغيرة " * 9,
        "😂🔥 $x^2$ " * 12,
    ],
)
def test_a_card_holds_the_whole_line_within_its_margins(text, monkeypatch):
    drawn, label = [], card.label
    monkeypatch.setattr(card, "label", lambda *given, **style: drawn.append(label(*given, **style)) or drawn[-1])
    pixels = np.asarray(Image.open(io.BytesIO(card.draw_card(text, "Cat " * 20, "farm", b"", real=False))))
    words = [one.get_text() for one in drawn]
    assert "".join(words[3:-2]).replace(" ", "") == text.replace(" ", "") and words[-2] == "MADE UP"
    assert (pixels[:, :50] == pixels[0, 0]).all() and (pixels[:, -50:] == pixels[0, 0]).all()


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    photo, exif = Image.new("RGB", (100, 100), "white"), Image.Exif()
    photo.paste("black", (0, 0, 50, 100))
    exif.update({0x0112: 6, 0x010E: "at home"})  # orientation and description
    photo.save(file := io.BytesIO(), "JPEG", exif=exif)
    avatar = Image.open(io.BytesIO(data := avatar_from(file.getvalue())))
    assert avatar.getpixel((250, 5))[0] < 50 and b"at home" not in data


def test_a_huge_picture_is_refused_before_it_is_decoded():
    Image.new("1", (8000, 8000)).save(file := io.BytesIO(), "PNG")
    with pytest.raises(Refusal, match="million pixels"):
        avatar_from(file.getvalue())


def test_the_curve_shows_every_measurement(monkeypatch):
    monkeypatch.setattr(curve, "png", lambda axes: axes.get_ylim())
    low, high = curve.draw_curve([Measurement(1, 3000, 900, 150), Measurement(9, 20, 170, 108)], 125, "RNN")
    assert low < 20 and high > 3000
