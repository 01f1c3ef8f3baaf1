"""The text that pyDatalog executes. People never see it: they are shown their own clauses.

pyDatalog runs its input as Python. So no name or text of a user's goes in as it was written:
variables are numbered, relations were numbered by translate.py, and text is escaped.
"""

from life_logic.language.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Goal,
    Term,
    Variable,
    variables,
)


def script_of(clause: Clause) -> str:
    """A clause with a flat body, in pyDatalog's syntax."""
    names = {v: f"V{number}" for number, v in enumerate(variables(clause.head, *clause.body))}

    def term(part: Term) -> str:
        match part:
            case Variable():
                return names[part]
            case tuple():
                return f"[{terms(part)}]"
            case Arithmetic():
                return f"({term(part.left)} {part.operator} {term(part.right)})"
            case int():
                return f"({part})"
        return ascii(part)

    def terms(parts: tuple[Term, ...]) -> str:
        return ", ".join(map(term, parts))

    def goal(one: Goal) -> str:
        if not isinstance(one, Atom):
            return f"({term(one.left)} {one.operator} {term(one.right)})"
        if one.lookup:
            return f"({one.name}[{terms(one.arguments[:-1])}] == {term(one.arguments[-1])})"
        call = f"{one.name}({terms(one.arguments)})"
        return f"~{call}" if one.negated else call

    head = goal(clause.head)
    if aggregate := clause.aggregate:
        arguments = term(aggregate.value)
        if aggregate.kind == "sum_":
            arguments += f", for_each=({terms(aggregate.each)})"
        elif aggregate.kind != "len_":
            arguments += f", order_by={term(aggregate.value)}"
        keys = terms(clause.head.arguments)
        head = f"({clause.head.name}[{keys}] == {aggregate.kind}({arguments}))"
    return f"{head} <= {' & '.join(map(goal, clause.body))}"
