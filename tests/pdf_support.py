"""PDF files, written out by hand so that a test shows what is in them."""

import zlib
from unittest.mock import patch

from konkyo.ingest.passages import split
from konkyo.ingest.readers import reading_of

SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "

_LATIN = "<< /Subtype /Type1 /Encoding /WinAnsiEncoding /BaseFont /{} >>"
_JAPANESE = (
    "<< /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-{} /DescendantFonts [<< /Subtype /CIDFontType0 "
    "/BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor "
    "<< /FontName /HeiseiMin-W3 /Flags 6 /Ascent 880 /Descent -120 /FontBBox [0 -120 1000 880] >> >>] >>"
)
_RESOURCES = (
    f"/Font << /R {_LATIN.format('Helvetica')} /B {_LATIN.format('Helvetica-Bold')} /J {_JAPANESE.format('H')} "
    f"/V {_JAPANESE.format('V')} "
    f"/W {_LATIN.format('Helvetica+Wingdings')} >> "
    "/Properties << /Old << /Type /OCG /Name (Old) /Usage << /View << /ViewState /OFF >> >> >> "
    "/New << /Type /OCG /Name (New) >> >> "
    "/ExtGState << /Faint << /ca 0.3 >> /Multiply << /BM /Multiply >> >>"
)


def line(text, y, x=72, size=11, bold=False, settings="", font=""):
    """Japanese is set with every character one size wide. The font V is vertical, and W is Wingdings."""
    font = font or ("J" if any(ord(each) > 0x2000 for each in text) else "B" if bold else "R")
    codes = text.encode("utf-16-be" if font in "JV" else "cp1252").hex()
    return f"q BT {settings} /{font} {size} Tf {x} {y} Td <{codes}> Tj ET Q "


def lines(texts, y=700, x=72, step=14, **settings):
    return "".join(line(text, y - step * at, x, **settings) for at, text in enumerate(texts))


def cells(rows, xs, y=700, step=18, bold_rows=0):
    return "".join(
        line(text, y - step * at, x, bold=at < bold_rows)
        for at, row in enumerate(rows)
        for text, x in zip(row, xs, strict=False)
        if text
    )


def rules(xs, ys):
    """A table's borders."""
    upright = (f"{x} {ys[0]} m {x} {ys[-1]} l S " for x in xs)
    return "".join(upright) + "".join(stroke(xs[0], xs[-1], y) for y in ys)


def stroke(left, right, y):
    return f"{left} {y} m {right} {y} l S "


def box(x, y, width, height, paint="0 g"):
    return f"q {paint} {x} {y} {width} {height} re f Q "


def pdf(*pages, trailer="", annotations=(), page_keys=""):
    """Each page is its drawing commands, or those already deflated. `annotations` go on the first."""
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    marks = [f"{3 + 2 * len(pages) + n} 0 R" for n in range(len(annotations))]
    fields = " ".join(mark for mark, keys in zip(marks, annotations, strict=True) if "/Widget" in keys)
    form = f"/AcroForm << /Fields [{fields}] >>" if fields else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {form} >>".encode(),
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /Resources << {_RESOURCES} >> >>".encode(),
    ]
    for number, page in enumerate(pages):
        stream = page if isinstance(page, bytes) else zlib.compress(page.encode())
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R "
            f"/Annots [{'' if number else ' '.join(marks)}] {page_keys} >>".encode(),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream),
        ]
    objects += [f"<< /Type /Annot {keys} >>".encode() for keys in annotations]
    data, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF".encode()
    return bytes(data) + b"xref\n0 %d\n" % size + table + end


class Read:
    def __init__(self, data):
        # A process for each file would take most of these tests' time.
        with patch("konkyo.ingest.readers.pdf.confined", lambda parse, *arguments: parse(*arguments)):
            entries, report = reading_of("a.pdf", data)
        self.passages = [passage for entry in entries for passage in split(entry)]
        self.texts = [passage.content for passage in self.passages]
        self.findings = report.findings
        self.kinds = {finding.kind for finding in self.findings}

    def places(self, kind):
        return [finding.place for finding in self.findings if finding.kind == kind]


def texts(data):
    return Read(data).texts
