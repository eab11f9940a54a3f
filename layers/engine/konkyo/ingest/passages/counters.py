"""A list item's number in the script that its list uses. The styles have Word's names."""

_KANJI = "〇一二三四五六七八九"
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_AIUEO = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"
_IROHA = "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"
_SERIES = {
    "aiueo": _AIUEO,
    "aiueoFullWidth": _AIUEO,
    "iroha": _IROHA,
    "irohaFullWidth": _IROHA,
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}
_ROMAN = {
    "m": 1000,
    "cm": 900,
    "d": 500,
    "cd": 400,
    "c": 100,
    "xc": 90,
    "l": 50,
    "xl": 40,
    "x": 10,
    "ix": 9,
    "v": 5,
    "iv": 4,
    "i": 1,
}


def counter_text(style: str, number: int) -> str:
    if style == "none":
        return ""
    if not 0 < number < 4000:
        return str(number)
    match style:
        case "lowerLetter" | "upperLetter" | "lowerRoman" | "upperRoman":
            text = _roman(number) if style.endswith("Roman") else chr(97 + (number - 1) % 26) * ((number + 25) // 26)
            return text.upper() if style.startswith("upper") else text
        case "decimalFullWidth" | "decimalFullWidth2":
            return str(number).translate(_FULL_WIDTH)
        case "decimalZero":
            return f"{number:02}"
        case "ideographDigital" | "japaneseDigitalTenThousand":
            return "".join(_KANJI[int(digit)] for digit in str(number))
        case "japaneseCounting" | "japaneseLegal":
            places = zip(map(int, f"{number:04}"), ("千", "百", "十", ""), strict=True)
            return "".join(_KANJI[digit] * (digit > 1 or not unit) + unit for digit, unit in places if digit)
    return _SERIES.get(style, "")[number - 1 : number] or str(number)


def _roman(number: int) -> str:
    text = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text
