"""Picture fonts, which draw signs in the place of letters."""

from konkyo.ingest.passages.blocks import TICKED, UNTICKED

_SYMBOLS = {
    "wingdings": {
        0x6F: UNTICKED,
        0x71: UNTICKED,
        0x72: UNTICKED,
        0xA8: UNTICKED,
        0x78: TICKED,
        0xFD: TICKED,
        0xFE: TICKED,
    }
    | {0xFB: "✗", 0xFC: "✓", 0x6C: "●", 0xA1: "○", 0x6E: "■", 0xA7: "▪", 0xE0: "→", 0xE8: "→"},
    "wingdings 2": {0xA3: UNTICKED, 0x2A: UNTICKED, 0x52: TICKED, 0x53: TICKED, 0x54: TICKED, 0x4F: "✗", 0x50: "✓"},
    "symbol": {0xA3: "≤", 0xB3: "≥", 0xB4: "×", 0xB8: "÷", 0xB1: "±", 0xB9: "≠", 0xB0: "°", 0xB7: "•", 0xAE: "→"}
    | {0x2D: "-", 0x6D: "μ", 0x3C: "<", 0x3D: "=", 0x3E: ">", 0x2B: "+", 0x25: "%"},
}


def symbol(font: str, code: int) -> str:
    return _SYMBOLS[font.lower()].get(code & 0xFF, "\ufffd") if font.lower() in _SYMBOLS else chr(code)


def in_font(text: str, font: str) -> str:
    return (
        "".join(each if each == " " else symbol(font, ord(each)) for each in text) if font.lower() in _SYMBOLS else text
    )
