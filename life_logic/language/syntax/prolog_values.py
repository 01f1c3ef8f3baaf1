"""The terms inside a Prolog goal: data, and arithmetic."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from life_logic import limits
from life_logic.language.check.check import as_real_prolog
from life_logic.language.clauses import Spelling
from life_logic.language.syntax.prolog_terms import PrologText, SyntaxNode
from life_logic.language.terms import (
    MADE_UP,
    PROLOG_PRINTER,
    STRING,
    STRUCTURE,
    UNBOUND,
    Arithmetic,
    Term,
    Variable,
    structure,
)

_OPERATORS = {"+": "+", "-": "-", "*": "*", "mod": "%", "div": "//", "//": "quotient"}
_OPERATORS |= {"rem": "rem", "**": "**", "^": "**", "min": "min", "max": "max"}
_PAIRS = ("-", "/", ":", ",")


class TermReader:
    """Turns the syntax trees of one text into terms."""

    def __init__(self, text: PrologText) -> None:
        self.text = text
        self._variables: dict[SyntaxNode, Variable] = {}

    def variable(self, node: SyntaxNode) -> Variable:
        if node not in self._variables:
            name = f"_{MADE_UP}{node.start}" if node.name == "_" else node.name
            self._variables[node] = Variable(name, self.text.place(node.start, node.end))
        return self._variables[node]

    def variables(self, *nodes: SyntaxNode) -> list[Variable]:
        found = (part for node in nodes for part in node.walk() if part.kind == "variable")
        return list(dict.fromkeys(map(self.variable, found)))

    def data(self, node: SyntaxNode, depth: int = 0) -> Term:
        """Read a term as data, without evaluating it."""
        self._check_depth(node, depth)
        if node.kind == "variable":
            return self.variable(node)
        if node.kind == "number":
            return self._number(node)
        if node.name == UNBOUND or node.name.startswith(STRUCTURE):
            raise self.text.refusal(node, "life-logic uses this text itself", "Use other text.")
        if node.kind == "atom":
            return node.name
        if node.kind == "string":
            return structure(STRING, (node.name,))
        items = tuple(self.data(argument, depth + 1) for argument in node.arguments)
        if node.kind == "list":
            return items
        if node.name == "|":
            cause = "an open list is not Datalog, whose lists are written out in full"
            raise self.text.refusal(node, cause, f"Use member/2, or facts. {as_real_prolog()}")
        is_pair = node.name in _PAIRS and len(items) == 2
        if not is_pair and (node.name in _OPERATORS or not node.name.isidentifier()):
            quoted = self.text.quote(node.start, node.end)
            cause = "Prolog does not work this out: it works out arithmetic only after `is`"
            raise self.text.refusal(
                node, cause, f"Use `is`, as in Value is {quoted}, and then Value."
            )
        return structure(node.name, items)

    def number(self, node: SyntaxNode, depth: int = 0) -> Term:
        """Read a term as an arithmetic expression."""
        self._check_depth(node, depth)
        if node.kind in ("variable", "number"):
            return self.data(node)
        if node.is_a("/", 2):
            raise self.text.refusal(node, "/ gives fractions", "Use // for whole-number division.")
        operands = [self.number(argument, depth + 1) for argument in node.arguments]
        match node.name, operands:
            case name, [left, right] if name in _OPERATORS:
                return Arithmetic(_OPERATORS[name], left, right)
            case "-", [number]:
                return Arithmetic("-", 0, number)
            case "+", [number]:
                return number
            case "abs", [number]:
                return Arithmetic("distance", number, 0)
            case "sign", [number]:
                return Arithmetic("max", -1, Arithmetic("min", 1, number))
        mend = "Use whole numbers, + - * // mod rem div ** abs sign min and max."
        raise self.text.refusal(node, "this is not arithmetic", mend)

    def spelling(
        self,
        nodes: Sequence[SyntaxNode],
        shown: Collection[Variable],
        value: SyntaxNode | None = None,
    ) -> Spelling:
        """The source text of adjacent terms, with slots for the shown variables and the value."""
        slots = [
            part
            for node in nodes
            for part in node.walk()
            if part.kind == "variable" and self.variable(part) in shown
        ]
        if value:
            slots = [*(slot for slot in slots if not value.start <= slot.start < value.end), value]
        template, at = "", nodes[0].start
        for number, slot in sorted(enumerate(slots), key=lambda item: item[1].start):
            template += f"{self._literally(at, slot.start)}{{{number}}}"
            at = slot.end
        template += self._literally(at, nodes[-1].end)
        return Spelling(template, tuple(map(self.data, slots)), PROLOG_PRINTER)

    def operand_spelling(self, goal: SyntaxNode, shown: Collection[Variable]) -> Spelling:
        """A goal as written, in brackets if it would otherwise fall apart after a \\+."""
        spelling = self.spelling([goal], shown)
        if goal.is_bare and goal.name in (",", ";", "->"):
            return replace(spelling, template=f"({spelling.template})")
        return spelling

    def _literally(self, start: int, end: int) -> str:
        return self.text.quote(start, end).replace("{", "{{").replace("}", "}}")

    def _number(self, node: SyntaxNode) -> int:
        digits = node.name.removeprefix("-")
        if not digits.isdigit():
            raise self.text.refusal(
                node, f"{node.name} is not a whole number", "Use a whole number."
            )
        if len(digits) > limits.NUMBER_DIGITS:
            cause = f"this number has more than {limits.NUMBER_DIGITS} digits"
            raise self.text.refusal(node, cause, "Use a smaller one.")
        return int(node.name)

    def _check_depth(self, node: SyntaxNode, depth: int) -> None:
        if depth > limits.NESTING:
            cause = f"terms are nested more than {limits.NESTING} deep"
            raise self.text.refusal(node, cause, "Name a part of it with X = ... or X is ...")
