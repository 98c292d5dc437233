"""Turns an uploaded picture into an avatar."""

import io

from PIL import Image, ImageOps

from core.errors import Refusal

_SIDE = 256  # pixels
_MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def avatar_from(data: bytes) -> bytes:
    """Return a small square PNG. It is made from the pixels alone, so a photo's place and a card's text are gone."""
    too_large = Refusal(f"That picture has over {_MOST_PIXELS // 10**6} million pixels. Send a smaller one.")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as picture:
            if picture.width * picture.height > _MOST_PIXELS:
                raise too_large
            picture.draft(None, (2 * _SIDE, 2 * _SIDE))
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal("I cannot read that as a picture. Send a PNG, JPEG, GIF or WebP.") from None
    square = ImageOps.fit(upright, (_SIDE, _SIDE), centering=(0.5, 0.2))  # in a portrait, the face is near the top
    square.info.clear()
    square.save(png := io.BytesIO(), "PNG")
    return png.getvalue()
