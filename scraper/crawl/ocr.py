"""Reading the text of a small picture, with the ocr extra. Its models come with it, so nothing is downloaded."""

import io
import warnings
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from extraction import limits
from extraction.records import Empty

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")  # what browsers show; Pillow would start other programs for some more
_LINE_HEIGHT = 48  # pixels, at which the model reads
_MARGIN = 0.25  # of the text's height, on each side
_INK = 48  # of 255: how far a pixel is from the background before it counts as text
_FLATNESS = 3  # the ink of an email is at least so many times as wide as it is high
_LONGEST_LINE = 60  # times its height


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime")))


def text_in(body: bytes) -> str | Empty:
    """Return the picture's one line of text, or why it can't be read."""
    picture = _opened(body)
    if isinstance(picture, Empty):
        return picture
    line = _as_line(picture)
    return "".join(_engine()(line, use_det=False, use_cls=False).txts or ()) if line else ""


def _opened(body: bytes) -> "Image | Empty":
    """Return the picture in grey. Transparent parts get a background that contrasts with the text."""
    from PIL import Image, ImageStat

    if len(body) > limits.PICTURE_BYTES:
        return Empty.PICTURE_TOO_BIG
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(body), formats=_FORMATS) as file:
            if file.width * file.height > limits.PICTURE_PIXELS:
                return Empty.PICTURE_TOO_BIG
            picture = file.convert("RGBA")
    except Image.DecompressionBombError:
        return Empty.PICTURE_TOO_BIG
    except Exception:  # a damaged file fails in more ways than Pillow has errors for
        return Empty.PICTURE_DAMAGED
    grey, opacity = picture.convert("L"), picture.getchannel("A")
    is_light = bool(opacity.getbbox()) and ImageStat.Stat(grey, opacity).mean[0] > 255 - _INK
    return Image.composite(grey, Image.new("L", grey.size, 0 if is_light else 255), opacity)


def _as_line(picture: "Image") -> "Image | None":
    """Return the text cropped, dark on white and at the model's height. Return None if it isn't one line of text."""
    from PIL import Image, ImageChops, ImageOps, ImageStat

    background = Image.new("L", picture.size, ImageStat.Stat(picture).median[0])
    ink = ImageChops.difference(picture, background)
    box = ink.point(lambda level: 255 * (level > _INK)).getbbox()
    if not box or not _FLATNESS <= (box[2] - box[0]) / (box[3] - box[1]) <= _LONGEST_LINE:
        return None
    line = ImageOps.expand(ImageOps.autocontrast(ink.crop(box)), round(_MARGIN * (box[3] - box[1])))
    size = (round(line.width * _LINE_HEIGHT / line.height), _LINE_HEIGHT)
    return ImageOps.invert(line).resize(size, Image.Resampling.LANCZOS).convert("RGB")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1})
