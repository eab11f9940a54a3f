"""From a syntax tree to a Node. Whatever is not listed here is refused, with its place."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from konkyo.contract.rule_definition import Kind
from konkyo.rules.expressions import logic, nodes
from konkyo.rules.expressions.arithmetic import RESULTS, calculate, operation
from konkyo.rules.expressions.calls import Function, calling
from konkyo.rules.expressions.comparisons import comparable, comparison, membership
from konkyo.rules.expressions.loops import Loop, listing
from konkyo.rules.expressions.nodes import Node
from konkyo.rules.expressions.syntax import Syntax
from konkyo.rules.values import KINDS, TODAY, Text, typed

MAX_DEPTH = 40
MAX_SIZE = 20_000

_SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}
_NO_NULL = "a rule cannot test for a missing fact, which is always unknown: ask for a fact that is true or false"


class Mention(NamedTuple):
    """A place where an expression reads a fact."""

    fact: str
    """Without the places in lists: items.type stands for the type of every item."""
    literals: frozenset[Text] = frozenset()
    """What it is compared with there."""
    sorts: bool = False
    """The fact is one text, and any but these takes the other branch."""


class Compiler:
    """Compiles the expressions of one rule, and notes the facts that they read."""

    def __init__(self, functions: Mapping[str, Function], lookup: Callable[[str], Node | None]) -> None:
        """`lookup` gives the rule's own value of a name, if it has one."""
        self.facts: dict[str, set[Kind]] = {}
        self.readers: dict[str, Node] = {}
        self.mentions: list[Mention] = []
        self.paired: set[str] = set()
        """The facts that are tested for being the same as one another."""
        self.bare_names: list[tuple[str, str, str]] = []
        """A fact, a sign, and another fact's name where text in quotes is more usual."""
        self.functions = functions
        self.lookup = lookup
        self.depth = 0

    def compile(self, source: str, kind: Kind | None = None, among: frozenset[Text] = frozenset()) -> Node:
        """`among` are the texts in which a table or a procedure looks its value up."""
        walk = _Walk(self, Syntax(source))
        node = walk.root(kind)
        walk.mention(node, among, sorts=True)
        return node

    def note(self, node: Node, kind: Kind | None) -> None:
        if kind and node.path in self.facts:
            self.facts[node.path].add(kind)


class _Walk:
    def __init__(self, compiler: Compiler, syntax: Syntax) -> None:
        self._compiler = compiler
        self._syntax = syntax
        self._variables: dict[str, str] = {}
        """Each with the fact whose items it takes."""

    def root(self, kind: Kind | None) -> Node:
        if isinstance(tree := self._syntax.tree, ast.Tuple):
            raise self._syntax.error(tree, "write one expression, and its numbers without commas")
        return self._node(tree, kind)

    def _node(self, tree: ast.expr, kind: Kind | None = None) -> Node:
        self._compiler.depth += 1
        if self._compiler.depth > MAX_DEPTH:
            raise self._syntax.error(tree, f"it is nested more than {MAX_DEPTH} deep")
        node = self._form(tree)
        self._compiler.depth -= 1
        if node.size > MAX_SIZE:
            raise self._syntax.error(tree, "it is too large, once its named values are written out")
        if kind is None:
            return node
        if node.kind not in (None, kind):
            raise self._syntax.error(tree, f"this is {node.kind}, where {kind} is needed")
        self._compiler.note(node, kind)
        return nodes.checked(node, kind)

    def _form(self, tree: ast.expr) -> Node:
        match tree:
            case ast.Constant(bool(value)):
                return nodes.constant(value)
            case ast.Constant(int() | float()):
                return nodes.constant(self._syntax.number_of(tree))
            case ast.Constant(str(text)) if typed(text) is not None:
                return nodes.constant(typed(text))
            case ast.Constant(None | str()) | ast.Name("null" | "NULL"):
                raise self._syntax.error(tree, _NO_NULL)
            case ast.Name(name) if name.lower() in ("true", "false"):
                return nodes.constant(name.lower() == "true")
            case ast.Name() | ast.Attribute() | ast.Subscript() | ast.Call(ast.Name("fact")):
                node = self._reference(tree)
                self.mention(node)
                return node
            case ast.List(items) | ast.Tuple(items):
                return listing([self._node(item) for item in items])
            case ast.BoolOp(word, parts):
                return logic.junction([self._node(part, "boolean") for part in parts], isinstance(word, ast.Or))
            case ast.UnaryOp(ast.Not(), part):
                return logic.negation(self._node(part, "boolean"))
            case ast.UnaryOp(ast.USub(), part):
                node = self._node(part, "number")
                if node.constant is not None:
                    return nodes.constant(calculate(0, "-", node.constant))
                return operation(nodes.constant(0), "-", node, "number")
            case ast.IfExp(test, then, otherwise):
                return logic.choice(self._node(test, "boolean"), self._node(then), self._node(otherwise))
            case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
                return self._operation(tree, self._node(left), _SIGNS[type(sign)], self._node(right))
            case ast.Compare(first, signs, rest) if all(type(sign) in _SIGNS for sign in signs):
                pairs = zip(signs, pairwise((first, *rest)), strict=True)
                links = [self._comparison(left, _SIGNS[type(sign)], right) for sign, (left, right) in pairs]
                return links[0] if len(links) == 1 else logic.junction(links, False)
            case ast.ListComp() | ast.GeneratorExp():
                return self._loop(tree, None).values()
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(tree, name, arguments)
            case ast.Call(ast.Attribute(ast.Name(pack), name), arguments, []):
                return self._call(tree, f"{pack}.{name}", arguments)
        raise self._syntax.error(tree, "the rule language has no such form")

    def _reference(self, tree: ast.expr, steps: tuple[str | int, ...] = ()) -> Node:
        match tree:
            case ast.Attribute(owner, name) | ast.Subscript(owner, ast.Constant(str(name))):
                return self._reference(owner, (name, *steps))
            case ast.Subscript(owner, ast.Constant(int(index))):
                return self._reference(owner, (int(index), *steps))
            case ast.Subscript(owner, ast.UnaryOp(ast.USub(), ast.Constant(int(index)))):
                return self._reference(owner, (-index, *steps))
            case ast.Name(name) if name in self._variables:
                return nodes.fact(f"${name}", steps)
            case ast.Name(name) if own := self._compiler.lookup(name):
                if not steps:
                    return own
            case ast.Name(name) | ast.Call(ast.Name("fact"), [ast.Constant(str(name))], []) if name[:1] not in "$":
                node = nodes.fact(name, steps)
                self._compiler.facts.setdefault(node.path, set())
                return self._compiler.readers.setdefault(node.path, node)
        raise self._syntax.error(tree, "only a fact has fields, and they are named or numbered outright")

    def _operation(self, tree: ast.expr, left: Node, sign: str, right: Node) -> Node:
        if re.fullmatch(r"\d{4}([-/])\d\d?\1\d\d?", self._syntax.text_of(tree)):
            raise self._syntax.error(tree, 'put a date in quotes, as in "2025-04-01"')
        fits = [
            key for key in RESULTS if key[1] == sign and left.kind in (None, key[0]) and right.kind in (None, key[2])
        ]
        if not fits:
            raise self._syntax.error(tree, f"{left.kind or 'a fact'} {sign} {right.kind or 'a fact'} has no meaning")
        for node, kinds in ((left, {key[0] for key in fits}), (right, {key[2] for key in fits})):
            if len(kinds) == 1:
                self._compiler.note(node, kinds.pop())
        results = {RESULTS[key] for key in fits}
        return operation(left, sign, right, results.pop() if len(results) == 1 else None)

    def _comparison(self, first: ast.expr, sign: str, second: ast.expr) -> Node:
        start = len(self._compiler.mentions)
        left, right = self._node(first), self._node(second, "list" if "in" in sign else None)
        if left.literals or right.literals:
            self.mention(left, right.literals, sorts=True)
            self.mention(right, left.literals, sorts="in" not in sign)
        elif sign in ("==", "!=", "in", "not in") and left.constant is None and right.constant is None:
            self._pair(start)
        self._note_bare(left, sign, second)
        if "in" in sign:
            for item in right.constant or ():
                self._compiler.note(left, KINDS[type(item)])
            return membership(left, sign, right)
        kinds = {kind for kind in (left.kind, right.kind) if kind}
        if len(kinds) > 1 or not kinds.issubset(comparable(sign)):
            raise self._syntax.error(first, f"{left.kind or 'a fact'} {sign} {right.kind or 'a fact'} has no meaning")
        self._compiler.note(left, right.kind)
        self._compiler.note(right, left.kind)
        return comparison(left, sign, right)

    def _fact_of(self, node: Node) -> str:
        fact = re.sub(r"\[-?\d+\]", "", node.path)
        if not fact.startswith("$"):
            return fact
        variable, dot, field = fact[1:].partition(".")
        return (source := self._variables.get(variable, "")) and source + dot + field

    def mention(self, node: Node, literals: frozenset[Text] = frozenset(), *, sorts: bool = False) -> None:
        if fact := self._fact_of(node):
            self._compiler.mentions.append(Mention(fact, literals, sorts and bool(literals)))

    def _note_bare(self, left: Node, sign: str, second: ast.expr) -> None:
        others = [second] if sign in ("==", "!=") else second.elts if isinstance(second, ast.List | ast.Tuple) else []
        names = (each.id for each in others if isinstance(each, ast.Name) and each.id in self._compiler.facts)
        if fact := self._fact_of(left):
            self._compiler.bare_names += [(fact, sign, name) for name in names if name not in self._variables]

    def _pair(self, start: int) -> None:
        self._compiler.paired.update(each.fact for each in self._compiler.mentions[start:])

    def _loop(self, tree: ast.ListComp | ast.GeneratorExp, kind: Kind | None) -> Loop:
        match tree.generators:
            case [ast.comprehension(ast.Name(variable), items, tests, 0)]:
                source = self._node(items, "list")
                outer = self._variables
                self._variables = outer | {variable: self._fact_of(source)}
                test = logic.junction([self._node(test, "boolean") for test in tests], False)
                body = self._node(tree.elt, kind)
                self._variables = outer
                return Loop(body, f"${variable}", source, test)
        raise self._syntax.error(tree, "write one `for name in list`; another can go inside its expression")

    def _call(self, tree: ast.expr, name: str, arguments: list[ast.expr]) -> Node:
        match name, arguments:
            case "today", []:
                return Node(itemgetter(TODAY), lambda facts: f"today {facts[TODAY]}", "date")
            case "any" | "all", [ast.ListComp() | ast.GeneratorExp() as loop]:
                return self._loop(loop, "boolean").quantified(name == "any")
            case "any" | "all", [items]:
                item = nodes.checked(nodes.fact("$item"), "boolean")
                return Loop(item, "$item", self._node(items, "list"), nodes.constant(True)).quantified(name == "any")
            case "sum" | "average" | "min" | "max", [ast.ListComp() | ast.GeneratorExp() as over]:
                # So that the item at fault is named.
                each = self._loop(over, None)
                each = replace(each, body=nodes.checked(each.body, "number", "duration", "date"))
                return calling(name, self._compiler.functions[name], [each.values()])
        functions = self._compiler.functions
        if (function := functions.get(name)) is None:
            close = "".join(f"; did you mean {match}" for match in get_close_matches(name, functions, 1))
            raise self._syntax.error(tree, f"there is no function {name} with these arguments{close}")
        takes: list[Kind | None] = ["list" if kind == "numbers" else kind for kind in function.takes]
        if len(arguments) < len(takes) - function.optional or (len(arguments) > len(takes) and not function.repeats):
            raise self._syntax.error(tree, f"{name} takes ({', '.join(kind or 'a value' for kind in takes)})")
        start = len(self._compiler.mentions)
        given = [self._node(argument, takes[min(at, len(takes) - 1)]) for at, argument in enumerate(arguments)]
        if name == "distinct":
            self._pair(start)
        return calling(name, function, given)
