"""The reliability plot: stated confidence against the share of answers that were right."""

from konkyo.contract.calibration import Report

_SIDE = 320
_MARGIN = 56
_BAR = 20


def rows(report: Report) -> list[tuple[str, str, str]]:
    """For a terminal: a bar for the share right, with | where a calibrated policy's bar would end."""
    drawn = []
    for each in report.bins:
        bar, mark = (
            ("#" * round(_BAR * each.right.count / each.right.of)).ljust(_BAR, "."),
            round(_BAR * each.confidence),
        )
        drawn.append((f"{each.confidence:.2f}", str(each.right), f"{bar[:mark]}|{bar[mark:]}"))
    return drawn


def plot(report: Report) -> str:
    """SVG. A calibrated policy's points lie on the diagonal; the bars are 95% intervals."""
    parts = [_line(0, 0, 1, 1, 'stroke="#888" stroke-dasharray="4"')]
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        parts += [_line(tick, 0, tick, 1, 'stroke="#ddd"'), _line(0, tick, 1, tick, 'stroke="#ddd"')]
        parts += [_text(tick, -0.06, f"{tick:g}"), _text(-0.06, tick - 0.01, f"{tick:g}")]
    if report.assert_at <= 1:
        parts += [
            _line(report.assert_at, 0, report.assert_at, 1, 'stroke="#b00"'),
            _text(report.assert_at, 1.02, "Assert"),
        ]
    for each in report.bins:
        parts.append(_line(each.confidence, each.right.low, each.confidence, each.right.high, 'stroke="#05a"'))
        centre = f'cx="{_x(each.confidence)}" cy="{_y(each.right.count / each.right.of)}"'
        parts.append(f'<circle {centre} r="4" fill="#05a"><title>{each.right}</title></circle>')
    parts += [_text(0.5, -0.13, "Confidence"), _text(0.5, 1.1, f"Share right, of {report.labels} labelled questions")]
    size = _SIDE + 2 * _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" role="img" font-family="sans-serif" '
        f'font-size="12"><title>Reliability plot</title>'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(parts)}</svg>\n'
    )


def _x(value: float) -> float:
    return round(_MARGIN + value * _SIDE, 1)


def _y(value: float) -> float:
    return _x(1 - value)


def _line(x1: float, y1: float, x2: float, y2: float, style: str) -> str:
    return f'<line x1="{_x(x1)}" y1="{_y(y1)}" x2="{_x(x2)}" y2="{_y(y2)}" {style}/>'


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{_x(x)}" y="{_y(y)}" text-anchor="middle">{text}</text>'
