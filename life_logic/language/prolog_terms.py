"""Prolog text to terms, with the standard operators. What the terms mean is for prolog_reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from life_logic.errors import Fault, Place, TextError

_GRAMMAR = r"""
?start: clause
?clause: choice | choice NECK choice -> infix
?choice: branch | branch (SEMICOLON | BAR) choice -> infix
?branch: body | body ARROW branch -> infix
?body: goal | goal COMMA body -> infix
?goal: comparison | NOT goal -> prefix
?comparison: sum | sum COMPARISON sum -> infix
?sum: product | sum (PLUS | MINUS) product -> infix
?product: power | product TIMES power -> infix
?power: primary | primary POWER power -> infix | (PLUS | MINUS) power -> prefix
?primary: (NAME | NUMBER | ATOM | STRING) -> leaf
    | FUNCTOR arguments CLOSE -> compound
    | OPEN clause CLOSE -> bracketed
    | OPEN_LIST [arguments] [BAR goal] CLOSE_LIST -> list
arguments: argument (COMMA argument)*
?argument: guarded | guarded SEMICOLON argument -> infix
?guarded: goal | goal ARROW guarded -> infix

NECK: ":-" | "-->"
ARROW: "->" | "*->"
NOT: "\\+"
COMPARISON: /=\.\.|=:=|=\\=|\\==|@=<|@>=|\\=|==|=<(?!=)|>=|@<|@>|=(?![<>])|<(?!=)|>|is\b/
TIMES: /\/\/|\/|\*(?!\*|->)|<<|>>|(mod|rem|div|xor)\b/
POWER: /\*\*|\^|:(?!-)/
MINUS: /-(?!>|->)/
NUMBER.2: /-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?/
NAME: /[^\W\d]\w*/
FUNCTOR.2: (NAME | QUOTED) "("
ATOM: QUOTED | "!"
QUOTED: /'([^'\\\n]|\\.|'')*'/
STRING: /"([^"\\\n]|\\.|"")*"/
PLUS: "+"
SEMICOLON: ";"
BAR: "|"
COMMA: ","
OPEN: "("
CLOSE: ")"
OPEN_LIST: "["
CLOSE_LIST: "]"
%ignore /\s+/
"""
_NOT_CODE = re.compile(
    r"""(?P<comment>%.*|/\*[\s\S]*?\*/)|0'.|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|"""
    r"(?P<stop>(?<![-+*/\\^<>=~:.?@#&$])\.(?=\s|%|/\*|\Z))"
)
_SLIPS = {
    r"<=": "Prolog writes =< for 'at most', and :- for 'if'.",
    r"=>": "Prolog writes >= for 'at least'.",
    r"!=": r"Prolog writes \= or =\= for 'differs'.",
    r"&": "Prolog joins goals with a comma.",
    r"~": r"Prolog negates with \+.",
    r"#": "A Prolog comment starts with %.",
    r"/\*": "This comment has no */.",
    r"['\"]": "This quotation is never closed.",
}


@dataclass(frozen=True)
class Node:
    kind: str
    """variable, number, atom, compound or list. An open list is a compound named |."""
    name: str
    start: int
    end: int
    arguments: tuple["Node", ...] = ()

    def is_a(self, name: str, arity: int) -> bool:
        return self.kind in ("atom", "compound") and (self.name, len(self.arguments)) == (
            name,
            arity,
        )

    def walk(self) -> Iterator["Node"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()


class Sentence(NamedTuple):
    start: int
    end: int
    """Where its full stop is."""
    comment: str
    """The comment lines directly above it."""


class PrologText:
    """A text whose comments are blanked out, so that offsets still fit the original."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self.code = _NOT_CODE.sub(
            lambda found: re.sub(r"[^\n]", " ", found[0]) if found["comment"] else found[0], text
        )

    def sentences(self) -> Iterator[Sentence]:
        """Each clause or directive. The last may lack its full stop."""
        stops = [found.start() for found in _NOT_CODE.finditer(self.code) if found["stop"]]
        after = 0
        for stop in [*stops, len(self.code.rstrip())]:
            start = stop - len(self.code[after:stop].lstrip())
            if start < stop:
                above = re.search(r"(?m)(?:^[ \t]*%.*\n)*[ \t]*\Z", self.text[after:start])
                lines = above[0].strip().splitlines() if above else []
                yield Sentence(start, stop, "\n".join(x.strip().lstrip("%").strip() for x in lines))
            after = stop + 1

    def term(self, sentence: Sentence) -> Node:
        try:
            tree: Any = _parser().parse(self.code[sentence.start : sentence.end])
            return _moved(tree, sentence.start)
        except UnexpectedInput as error:
            raise self._syntax_error(sentence, error) from None

    def place(self, start: int, end: int) -> Place:
        first = self.text.rfind("\n", 0, start) + 1
        line = self.text[first:].partition("\n")[0]
        number, column = self.text.count("\n", 0, first) + 1, start - first
        return Place(self.source, number, column + 1, min(end - start, len(line) - column), line)

    def quote(self, start: int, end: int) -> str:
        """A stretch of code on one line."""
        return re.sub(r"\s*\n\s*", " ", self.code[start:end])

    def _syntax_error(self, sentence: Sentence, error: UnexpectedInput) -> TextError:
        token = getattr(error, "token", None)
        code = self.code[sentence.start : sentence.end]
        if token is not None and token.type == "$END":
            at, cause = sentence.end, "this ends too soon"
            mend = "Is a goal missing before the full stop?"
            if code.count("(") > code.count(")") or code.count("[") > code.count("]"):
                mend = "Is a bracket still open?"
        else:
            at = sentence.start + (error.pos_in_stream or 0)
            word = re.match(r"\w+|[-+*/\\^<>=~:?@#&$!]+|.", self.code[at:], re.DOTALL)
            cause = f"{word[0] if word else ''!r} cannot stand here"
            slips = (mend for form, mend in _SLIPS.items() if re.match(form, self.code[at:]))
            mend = next(slips, "Is a comma, a full stop or a bracket missing before it?")
            if self.code[at] == "(" and self.code[at - 1].isspace():
                mend = "Prolog allows no space between a name and its bracket."
        return TextError(Fault(self.place(at, at + 1), cause, mend))


def _moved(node: Node, by: int) -> Node:
    arguments = tuple(_moved(argument, by) for argument in node.arguments)
    return Node(node.kind, node.name, node.start + by, node.end + by, arguments)


def _span(first: Node | Token, last: Node | Token) -> tuple[int, int]:
    start = first.start if isinstance(first, Node) else first.start_pos
    return start or 0, (last.end if isinstance(last, Node) else last.end_pos) or 0


def _unquoted(text: str) -> str:
    if text[0] not in "'\"":
        return str(text)  # a plain one, not lark's kind
    return re.sub(r"\\(.)", r"\1", text[1:-1].replace(text[0] * 2, text[0]))


@v_args(inline=True)
class _Nodes(Transformer[Token, Node]):
    def leaf(self, token: Token) -> Node:
        if token.type == "NUMBER":
            return Node("number", str(token), *_span(token, token))
        is_variable = token.type == "NAME" and (token[0] == "_" or token[0].isupper())
        return Node("variable" if is_variable else "atom", _unquoted(token), *_span(token, token))

    def infix(self, left: Node, operator: Token, right: Node) -> Node:
        name = ";" if operator == "|" else str(operator)
        return Node("compound", name, *_span(left, right), (left, right))

    def prefix(self, operator: Token, operand: Node) -> Node:
        return Node("compound", str(operator), *_span(operator, operand), (operand,))

    def compound(self, functor: Token, arguments: tuple[Node, ...], close: Token) -> Node:
        return Node("compound", _unquoted(functor[:-1]), *_span(functor, close), arguments)

    def bracketed(self, opening: Token, inside: Node, closing: Token) -> Node:
        start, end = _span(opening, closing)
        return replace(inside, start=start, end=end) if inside.kind == "compound" else inside

    def arguments(self, *items: Node | Token) -> tuple[Node, ...]:
        return tuple(item for item in items if isinstance(item, Node))

    def list(
        self,
        opening: Token,
        items: tuple[Node, ...] | None,
        bar: Token | None,
        tail: Node | None,
        closing: Token,
    ) -> Node:
        if tail:
            return Node("compound", "|", *_span(opening, closing), (*(items or ()), tail))
        return Node("list", "", *_span(opening, closing), items or ())


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Nodes())
