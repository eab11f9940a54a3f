"""Adding one value to a fact's declaration."""

from konkyo.base.errors import BadInput
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import NewValue
from konkyo.rules.in_scope import InScope
from konkyo.rules.values import Text, name_of


def with_value(scope: InScope, new: NewValue) -> Rule:
    """The fact's declaration in this scope, or a new one, with the value."""
    fact = name_of(new.fact)
    own = (each.rule for each in scope.declaring if each.declared and each.declared.fact == fact)
    held = next(own, None) or Rule.checked({"declares": {"fact": fact}, "scope": new.scope})
    declares = dict(held.declares or ())
    values: dict[str, tuple[str, ...]] = dict(declares["values"])
    if new.same_as is None:
        values.setdefault(new.value, ())
    elif Text(new.same_as) in map(Text, scope.vocabulary.choices().get(fact, ())):
        alike = (value for value, aliases in values.items() if Text(new.same_as) in map(Text, (value, *aliases)))
        meant = next(alike, new.same_as)
        values[meant] = tuple(dict.fromkeys((*values.get(meant, ()), new.value)))
    else:
        raise BadInput(f'No rule or declaration names {fact} "{new.same_as}", so nothing can be the same as it.')
    return Rule.checked(dict(held) | {"declares": declares | {"values": values}})
