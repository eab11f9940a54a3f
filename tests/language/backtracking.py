"""Count the steps that a backtracking matcher takes, so that a pattern's growth can be tested with no clock."""

import random
from functools import cache
from re import _compiler, _parser
from re import _constants as op

REPEATS = (op.MAX_REPEAT, op.MIN_REPEAT, op.POSSESSIVE_REPEAT)
ALPHABET = " \n\taAx1_.,-:|*#<>()[]\"'/=$あア漢。、"
BOUND = 3
"""A bounded repeat costs only a constant factor, so it is cut to this."""
MOST_STEPS = 200_000


class Matcher:
    def __init__(self, pattern):
        self.tree = _parser.parse(pattern.pattern, pattern.flags)
        self._bytes = isinstance(pattern.pattern, bytes)
        self._tests = {}

    def steps(self, text, how):
        """`how` is match, fullmatch, or search for every match."""
        self._text, self._count, start = self._encoded(text), 0, 0
        while start <= len(self._text):
            end = self._run(self.tree, 0, start, lambda at: at if how != "fullmatch" or at == len(self._text) else None)
            if how != "search":
                break
            start = max(end or 0, start + 1)
        return self._count

    def pumps(self, draw: random.Random):
        """For each unbounded repeat: text that leads up to it, and text that it takes."""

        def walk(nodes, before):
            for node in nodes:
                if node[0] in REPEATS and node[1][1] == op.MAXREPEAT:
                    yield before, self._sample(node[1][2], draw)
                for child in _children(node):
                    yield from walk(child, before)
                before += self._sample([node], draw)

        return list(walk(self.tree, ""))

    def _encoded(self, text):
        return text.encode() if self._bytes else text

    def _test(self, node):
        if id(node) not in self._tests:
            alone = _parser.SubPattern(self.tree.state, [node])
            self._tests[id(node)] = node, _compiler.compile(alone, self.tree.state.flags)
        return self._tests[id(node)][1]

    def _sample(self, nodes, draw):
        text = ""
        for node in nodes:
            kind, value = node
            if kind is op.LITERAL:
                text += chr(value)
            elif kind in (op.IN, op.ANY, op.NOT_LITERAL):
                own = (
                    [chr(v if k is op.LITERAL else v[0]) for k, v in value if k in (op.LITERAL, op.RANGE)]
                    if kind is op.IN
                    else []
                )
                text += draw.choice(
                    [each for each in (*own, *ALPHABET) if self._test(node).match(self._encoded(each))] or [""]
                )
            elif kind in REPEATS:
                text += self._sample(value[2], draw) * min(max(value[0], draw.randint(0, 1)), BOUND)
            elif kind not in (op.ASSERT, op.ASSERT_NOT) and _children(node):
                text += self._sample(draw.choice(_children(node)), draw)
        return text

    def _run(self, nodes, index, at, then):
        self._count += 1
        if self._count > MOST_STEPS:
            raise OverflowError
        if index == len(nodes):
            return then(at)
        kind, value = node = nodes.data[index]

        def rest(end):
            return None if end is None else self._run(nodes, index + 1, end, then)

        if kind is op.POSSESSIVE_REPEAT:
            return rest(self._repeat(node, 0, at, _here))
        if kind in REPEATS:
            return self._repeat(node, 0, at, rest)
        if kind is op.ATOMIC_GROUP:
            return rest(self._run(value, 0, at, _here))
        if kind in (op.ASSERT, op.ASSERT_NOT):
            start = at if value[0] > 0 else at - value[1].getwidth()[0]
            holds = start >= 0 and self._run(value[1], 0, start, _here) is not None
            return rest(at) if holds == (kind is op.ASSERT) else None
        if kind is op.GROUPREF:
            return rest(at)
        if children := _children(node):
            return next((end for child in children if (end := self._run(child, 0, at, rest)) is not None), None)
        found = self._test(node).match(self._text, at)
        return rest(found.end()) if found else None

    def _repeat(self, node, done, at, then):
        kind, (least, most, body) = node
        if kind is op.MIN_REPEAT and done >= min(least, BOUND) and (end := then(at)) is not None:
            return end
        if most == op.MAXREPEAT or done < min(most, BOUND):
            end = self._run(
                body, 0, at, lambda end: self._repeat(node, done + 1, end, then) if end > at or done < least else None
            )
            if end is not None:
                return end
        return then(at) if kind is not op.MIN_REPEAT and done >= min(least, BOUND) else None


def _here(at):
    return at


def _children(node):
    kind, value = node
    if kind is op.BRANCH:
        return value[1]
    if kind is op.GROUPREF_EXISTS:
        return [each for each in value[1:] if each]
    if kind is op.ATOMIC_GROUP:
        return [value]
    return [value[-1]] if kind in (*REPEATS, op.SUBPATTERN, op.ASSERT, op.ASSERT_NOT) else []


@cache
def slow_text(pattern, how, seed=0):
    """Text on which the steps grow faster than the length, if some is found."""
    matcher, draw = Matcher(pattern), random.Random(seed)
    pumps = dict.fromkeys(each for _ in range(3) for each in matcher.pumps(draw))
    for before, pump in (each for each in pumps if each[1]):
        for start, unit in dict.fromkeys(((before, pump), ("", before + pump))):
            for end in ("\0", "\nx\0"):
                try:
                    short, middle, long = (matcher.steps(start + unit * times + end, how) for times in (6, 12, 18))
                except OverflowError:
                    return start + unit * 3 + end
                if long - middle > middle - short + 18:
                    return start + unit * 3 + end
    return None
