"""A procedural rule's state machine, run over the events so far."""

from typing import NamedTuple

from konkyo.base.errors import BadInput
from konkyo.contract.rule_definition import Procedure
from konkyo.rules.expressions.compiler import Compiler
from konkyo.rules.expressions.logic import Truth, settle
from konkyo.rules.expressions.nodes import Node, constant
from konkyo.rules.values import Facts, Text, Unknown, doubt, shown, spend

STATES_SHOWN = 8


class _Move(NamedTuple):
    to: Text
    guard: Node


class Machine:
    def __init__(self, procedure: Procedure, compiler: Compiler) -> None:
        events = frozenset(map(Text, (*(each.event for each in procedure.transitions), *procedure.ignore)))
        self._events = compiler.compile(procedure.events, "list", events)
        self._action = compiler.compile(procedure.action, "text", events) if procedure.action else None
        self._start = Text(procedure.start)
        self._ends = [Text(state) for state in procedure.must_reach]
        self._ignored = set(map(Text, procedure.ignore))
        self._moves: dict[tuple[Text, Text], _Move] = {}
        for each in procedure.transitions:
            guard = compiler.compile(each.when, "boolean") if each.when else constant(True)
            for state in each.at:
                if (Text(state), Text(each.event)) in self._moves:
                    raise BadInput(f"{each.event} at {state} is there twice.")
                self._moves[Text(state), Text(each.event)] = _Move(Text(each.to), guard)
        self._known = {event for _, event in self._moves}
        if both := self._ignored & self._known:
            raise BadInput(f"{min(both).written} is ignored, and has a transition too.")
        reached = {self._start, *(move.to for move in self._moves.values())}
        if stray := {*self._ends, *(state for state, _ in self._moves)} - reached:
            raise BadInput(f"nothing leads to the state {min(stray).written}.")

    def node(self) -> Node:
        return Node(lambda facts: self._walk(facts)[0], lambda facts: self._walk(facts)[1], "boolean")

    def _walk(self, facts: Facts) -> tuple[Truth, str]:
        past = self._events.run(facts)
        proposed = [self._action.run(facts)] if self._action else []
        if type(past) is not list:
            return doubt((past, *proposed)), self._events.show(facts)
        states = [self._start]
        doubts: list[Truth] = []

        def ending(truth: Truth, remark: str = "") -> tuple[Truth, str]:
            route = "… → " * (len(states) > STATES_SHOWN) + " → ".join(each.written for each in states[-STATES_SHOWN:])
            return settle((truth, *doubts), False), f"{route}: {remark}" if remark else route

        for index, event in enumerate(past + proposed):
            if type(event) is not Text or (event not in self._known and event not in self._ignored):
                origin = self._action if self._action and index == len(past) else self._events
                named = Unknown(
                    tuple(filter(None, [origin.path])), (f"{shown(event)} is not an event of the procedure",)
                )
                return ending(event if type(event) is Unknown else named)
            if event in self._ignored:
                continue
            if (move := self._moves.get((states[-1], event))) is None:
                allowed = [each for state, each in self._moves if state == states[-1]]
                return ending(False, f"{shown(event)} not in {shown(allowed)}")
            spend(facts, move.guard.size)
            if (permitted := move.guard.run(facts)) is False:
                return ending(False, f"{shown(event)}: {move.guard.show(facts)}")
            doubts.append(permitted)
            states.append(move.to)
        if self._ends and states[-1] not in self._ends:
            return ending(False, f"{shown(states[-1])} not in {shown(self._ends)}")
        return ending(True)
