"""Text recognition (OCR) in Japanese and English, if the `ocr` extra is installed."""

import cmath
import os
import pickle
import re
from importlib.util import find_spec
from statistics import median
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from konkyo.ingest.readers.pdf.geometry import Box
from konkyo.ingest.readers.pdf.parts import Letter, Style
from konkyo.ingest.tables.confined import confined

_PIXELS = 1600
"""Of a page's longer side."""

_ARTICLE = re.compile(r"^【?第[\d一二三四五六七八九十百]{1,7}[章節条](?:の\d{1,3})?+(?=[^\sにのをでとはが、第及又(（])")
"""Recognition loses the space after the number that opens an article."""

_Found = tuple[str, list[complex]]
"""A line's text, and its corners clockwise from the top left."""


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def recognise(name: str, page: pdfium.PdfPage) -> list[Letter]:
    """Each line of the page as one letter. A page has a process of its own, and so its own allowance of time."""
    scale = _PIXELS / max(page.get_size())
    found = confined(_lines, name, pickle.dumps(page.render(scale=scale, grayscale=True).to_numpy()))
    sides = [(text, corners[1] - corners[0], corners[3] - corners[0]) for text, corners in found]
    slants = [cmath.phase(top) for _, top, side in sides if abs(top) > 4 * abs(side)]
    # A sheet seldom lies straight on the glass.
    straighten = cmath.rect(1 / scale, -median(slants or [0]))
    usual = median([min(abs(top), abs(side)) for _, top, side in sides] or [0])
    letters = []
    for order, ((text, top, side), (_, corners)) in enumerate(zip(sides, found, strict=True)):
        is_vertical = abs(side) > 1.5 * abs(top) and len(text) > 1
        length, thickness = (abs(side), abs(top)) if is_vertical else (abs(top), abs(side))
        # The boxes are loose and uneven, so only a much larger one is taken for larger type.
        size = round(0.8 * (thickness if thickness > 1.5 * usual else usual) / scale, 1)
        reach = max(length / scale - 0.3 * size, size / 2) / 2
        middle = sum(corners) / 4 * straighten
        box = Box(middle.real, middle.imag, middle.real, middle.imag)
        box = box.grown(size / 2, reach) if is_vertical else box.grown(reach, size / 2)
        letters.append(
            Letter(_ARTICLE.sub(r"\g<0> ", text), box, Style(size, turns=int(is_vertical)), -2 - order, spaced=True)
        )
    return letters


def _lines(name: str, picture: bytes) -> list[_Found]:
    os.environ.update(ORT_DISABLE_TELEMETRY="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    result: Any = RapidOCR(params={"Global.log_level": "critical", **threads})(pickle.loads(picture))
    lines = zip(result.txts, result.boxes, strict=True) if result.txts else ()
    return [(text.strip(), [complex(x, y) for x, y in corners]) for text, corners in lines if text.strip()]
