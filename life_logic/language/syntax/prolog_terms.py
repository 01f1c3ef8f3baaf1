"""Parses Prolog text into syntax trees, a sentence at a time.

The grammar is a subset of SWI-Prolog's: whatever it accepts is the same term there.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple, cast

from lark import Lark, TextSlice, Token, Transformer, UnexpectedInput, v_args

from life_logic import limits
from life_logic.errors import Diagnostic, Place, TextError

SIGN = r"[-+*\/\\^<>=~:.?@#&$]"
"""Prolog reads a run of these characters as one word."""

_QUOTED = r"""0'.|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_COMMENT_START = re.compile(rf"{_QUOTED}|(?P<line>%.*)|(?P<block>(?<!{SIGN})/\*)")
_COMMENT_MARK = re.compile(r"(?=(/\*|\*/))")  # in /*/ the two marks share their star
_FULL_STOP = re.compile(rf"{_QUOTED}|(?P<stop>(?<!{SIGN})\.(?=\s|\Z))")
_BLANK_IN_PYTHON_ONLY = re.compile("[\x1c-\x1f\x85\u2007\u202f]")


_ALONE = f"(?!{SIGN})"  # =- is one word, and not = followed by -
_GRAMMAR = rf"""
?start: clause
?clause: choice | choice NECK choice -> infix
?choice: branch | branch SEMICOLON choice -> infix
?branch: body | body ARROW branch -> infix
?body: goal | goal COMMA body -> infix
?goal: comparison | NOT goal -> prefix
?comparison: pair | pair COMPARISON pair -> infix
?pair: sum | sum COLON pair -> infix
?sum: product | sum PLUS product -> infix
?product: power | product TIMES power -> infix
?power: primary | primary CARET power -> infix | primary STARS primary -> infix
    | PLUS power -> prefix
?primary: (NAME | NUMBER | ATOM | STRING) -> leaf
    | FUNCTOR arguments CLOSE -> compound
    | OPEN clause CLOSE -> bracketed
    | OPEN_LIST [arguments] [BAR goal] CLOSE_LIST -> list
arguments: argument (COMMA argument)*
?argument: guarded | guarded SEMICOLON argument -> infix
?guarded: goal | goal ARROW guarded -> infix

NECK: /(:-|-->){_ALONE}/
ARROW: /\*?->{_ALONE}/
NOT: /\\\+{_ALONE}/
COMPARISON: /(=\.\.|=:=|=\\=|\\==|@=<|@>=|\\=|==|=<|>=|@<|@>|=|<|>){_ALONE}|is\b/
COLON: /:{_ALONE}/
PLUS: /[-+]{_ALONE}/
TIMES: /(\/\/|\/|\*|<<|>>){_ALONE}|(mod|rem|div|xor)\b/
CARET: /\^{_ALONE}/
STARS: /\*\*{_ALONE}/
NUMBER.2: /-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?(?![\w'])/
NAME: /[^\W\d]\w*/
FUNCTOR.2: (NAME | QUOTED | "\\+" | "-" | "+") "("
ATOM: QUOTED | "!"
QUOTED: /'([^'\\\n]|\\.|'')*'/
STRING: /"([^"\\\n]|\\.|"")*"/
SEMICOLON: ";"
BAR: "|"
COMMA: ","
OPEN: "("
CLOSE: ")"
OPEN_LIST: "["
CLOSE_LIST: "]"
%ignore /\s+/
"""
_OPERATOR_WORDS = re.compile(
    r"as|is|mod|rem|r?div|xor|dynamic|discontiguous|(thread_)?initialization|meta_predicate"
    r"|module_transparent|multifile|public|table|thread_local|volatile|tnot|divmod|tdiv"
)
_SLIPS = {
    r"<=": "Prolog writes =< for 'at most', and :- for 'if'.",
    r"=>": "Prolog writes >= for 'at least'.",
    r"!=": r"Prolog writes \= or =\= for 'differs'.",
    r"\|": "Write ; for 'or'. SWI-Prolog does not run a | alike in every place.",
    r"&": "Prolog joins goals with a comma.",
    r"~": r"Prolog negates with \+.",
    r"#": "A Prolog comment starts with %.",
    r"/\*": "This comment is never closed. Each /* inside it needs a */ of its own too.",
    r"['\"]": "This quotation is never closed.",
    rf"{SIGN}+(-|\+|/\*)": "Prolog reads a run of signs as one word. Put a space between them.",
    r"\*\*|\^": "Put brackets round each power.",
}


class SyntaxNode(NamedTuple):
    kind: str
    """variable, number, atom, string, compound or list. An open list is a compound named |."""
    name: str
    start: int
    end: int
    arguments: tuple["SyntaxNode", ...] = ()
    is_bare: bool = False
    """Whether the node is a word or an operation with no quotes or brackets round it."""

    def is_a(self, name: str, arity: int) -> bool:
        is_callable = self.kind in ("atom", "compound")
        return self.name == name and len(self.arguments) == arity and is_callable

    def walk(self) -> Iterator["SyntaxNode"]:
        yield self
        for argument in self.arguments:
            yield from argument.walk()

    def operands(self, operator: str) -> list["SyntaxNode"]:
        """The goals of a conjunction, or the branches of a disjunction."""
        if not self.is_a(operator, 2):
            return [self]
        left, right = self.arguments
        return [
            *(left.operands(operator) if operator == "," else [left]),
            *right.operands(operator),
        ]


class Sentence(NamedTuple):
    start: int
    end: int
    """The offset of the full stop."""
    comment: str
    """The comment lines directly above it."""


class PrologText:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.source = text, source
        self.code = _BLANK_IN_PYTHON_ONLY.sub("\0", _without_comments(text))
        """The text with its comments blanked out, so that offsets still fit the original."""
        self._lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines[:-1])]

    def sentences(self) -> Iterator[Sentence]:
        """Each clause or directive. The last may lack its full stop."""
        stops = [found.start() for found in _FULL_STOP.finditer(self.code) if found["stop"]]
        after = 0
        for stop in [*stops, len(self.code.rstrip())]:
            start = stop - len(self.code[after:stop].lstrip())
            if start < stop or self.code.startswith(".", stop):
                above = re.search(r"(?m)(?:^[ \t]*%.*\n)*[ \t]*\Z", self.text[after:start])
                lines = above[0].strip().splitlines() if above else []
                yield Sentence(start, stop, "\n".join(x.strip().lstrip("%").strip() for x in lines))
            after = stop + 1

    def place(self, start: int, end: int) -> Place:
        number = bisect_right(self._line_starts, start)
        line, column = self._lines[number - 1], start - self._line_starts[number - 1]
        return Place(self.source, number, column + 1, min(end - start, len(line) - column), line)

    def quote(self, start: int, end: int) -> str:
        """The code between two offsets, joined onto one line."""
        return re.sub(r"\s*\n\s*", " ", self.code[start:end])

    def without(self, sentences: Iterable[Sentence]) -> str:
        """The text with these sentences blanked out, so that the others keep their places."""
        text = self.text
        for start, end, _ in sentences:
            text = text[:start] + re.sub(r".", " ", text[start : end + 1]) + text[end + 1 :]
        return text

    def refusal(self, part: SyntaxNode | Sentence, cause: str, mend: str) -> TextError:
        return self.refusal_at(part.start, part.end, cause, mend)

    def refusal_at(self, start: int, end: int, cause: str, mend: str) -> TextError:
        return TextError(Diagnostic(self.place(start, end), cause, mend))


def _without_comments(text: str) -> str:
    """The text with comments blanked out. An unclosed one stays, and causes a syntax error."""
    pieces, done = [], 0
    while found := _COMMENT_START.search(text, done):
        end = _end_of_block_comment(text, found.end()) if found["block"] else found.end()
        if end is None:
            break
        piece = text[found.start() : end]
        is_a_comment = found["line"] or found["block"]
        pieces.append(text[done : found.start()])
        pieces.append(re.sub(r"[^\n]", " ", piece) if is_a_comment else piece)
        done = end
    return "".join(pieces) + text[done:]


def _end_of_block_comment(text: str, inside: int) -> int | None:
    """The offset after a block comment, or None if unclosed. In SWI-Prolog, comments nest."""
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, inside):
        depth += 1 if mark[1] == "/*" else -1
        if depth == 0:
            return mark.end(1)
    return None


def term_in(text: PrologText, start: int, end: int) -> SyntaxNode:
    """Parse the text between two offsets as one term. Raises `TextError`."""
    try:
        node = cast(SyntaxNode, _parser().parse(TextSlice(text.code, start, end)))
        is_too_deep = _depth_of(node) > 2 * (limits.NESTING + limits.GOALS_IN_CLAUSE)
    except UnexpectedInput as error:
        raise _syntax_error(text, start, end, error) from None
    except _BadWord as error:
        word, cause, mend = error.args
        raise text.refusal_at(*_span(word, word), cause, mend) from None
    except RecursionError:
        is_too_deep = True
    if is_too_deep:
        raise text.refusal_at(
            start, end, "this is nested too deeply", "Split it into several clauses."
        )
    return node


def _syntax_error(text: PrologText, start: int, end: int, error: UnexpectedInput) -> TextError:
    token, code = getattr(error, "token", None), text.code[start:end]
    if token is not None and token.type == "$END":
        mend = "Is a goal missing before the full stop?"
        if code.count("(") > code.count(")") or code.count("[") > code.count("]"):
            mend = "Is a bracket still open?"
        return text.refusal_at(end, end + 1, "this ends too soon", mend)
    at = error.pos_in_stream or start
    word = re.match(rf"\w+|!?{SIGN}+|.", text.code[at:], re.DOTALL)
    slips = (mend for form, mend in _SLIPS.items() if re.match(form, text.code[at:]))
    mend = next(slips, "Is a comma, a full stop or a bracket missing before it?")
    if text.code[at] == "(" and text.code[at - 1].isspace():
        mend = "Prolog allows no space between a name and its bracket."
    return text.refusal_at(at, at + 1, f"{word[0] if word else ''!r} cannot stand here", mend)


def _depth_of(node: SyntaxNode) -> int:
    return 1 + max(map(_depth_of, node.arguments), default=0)


def _span(first: SyntaxNode | Token, last: SyntaxNode | Token) -> tuple[int, int]:
    start = first.start if isinstance(first, SyntaxNode) else first.start_pos
    return start or 0, (last.end if isinstance(last, SyntaxNode) else last.end_pos) or 0


class _BadWord(Exception):
    """An invalid token that the grammar accepts. The arguments are the token, cause and advice."""


def _is_variable(word: str) -> bool:
    return word[0] == "_" or word[0].isupper()


def _name_in(word: str, token: Token) -> str:
    """The text of a name, quoted atom or string, without quotes and escapes."""
    quote = word[0]
    if quote not in "'\"":
        if quote not in "!\\-+" and not word.isidentifier():
            raise _BadWord(token, f"{word} is not a name", "Use letters, digits and _.")
        return str(word)  # a plain str, not a lark Token

    def unescaped(found: re.Match[str]) -> str:
        if found[0][1] not in "\\'\"`":
            cause = f"{found[0]} is an escape, which a rule file cannot hold"
            raise _BadWord(token, cause, "Write the character itself, and \\\\ for a backslash.")
        return found[0][1]

    return re.sub(rf"\\.|{quote}{quote}", unescaped, word[1:-1])


def _check_operands(*operands: SyntaxNode) -> None:
    for node in operands:
        if node.kind == "atom" and node.is_bare and _OPERATOR_WORDS.fullmatch(node.name):
            cause = f"{node.name} is an operator in SWI-Prolog, so it cannot stand alone here"
            raise _BadWord(node, cause, f"Put it in quotes: '{node.name}'.")


@v_args(inline=True)
class _Nodes(Transformer[Token, SyntaxNode]):
    def leaf(self, token: Token) -> SyntaxNode:
        if token.type == "NUMBER":
            return SyntaxNode("number", str(token), *_span(token, token))
        kind = "string" if token.type == "STRING" else "variable" if _is_variable(token) else "atom"
        return SyntaxNode(
            kind, _name_in(token, token), *_span(token, token), (), token.type == "NAME"
        )

    def infix(self, left: SyntaxNode, operator: Token, right: SyntaxNode) -> SyntaxNode:
        _check_operands(left, right)
        return SyntaxNode(
            "compound", str(operator), *_span(left, right), (left, right), is_bare=True
        )

    def prefix(self, operator: Token, operand: SyntaxNode) -> SyntaxNode:
        _check_operands(operand)
        return SyntaxNode("compound", str(operator), *_span(operator, operand), (operand,))

    def compound(
        self, functor: Token, arguments: tuple[SyntaxNode, ...], close: Token
    ) -> SyntaxNode:
        if _is_variable(functor):
            cause = f"{functor[:-1]} is a variable, so it cannot take arguments"
            raise _BadWord(functor, cause, "A name starts with a small letter.")
        return SyntaxNode(
            "compound", _name_in(functor[:-1], functor), *_span(functor, close), arguments
        )

    def bracketed(self, opening: Token, inside: SyntaxNode, closing: Token) -> SyntaxNode:
        start, end = _span(opening, closing)
        return inside._replace(start=start, end=end, is_bare=False)

    def arguments(self, *items: SyntaxNode | Token) -> tuple[SyntaxNode, ...]:
        return tuple(item for item in items if isinstance(item, SyntaxNode))

    def list(
        self,
        opening: Token,
        items: tuple[SyntaxNode, ...] | None,
        bar: Token | None,
        tail: SyntaxNode | None,
        closing: Token,
    ) -> SyntaxNode:
        if tail and not items:
            raise _BadWord(opening, "this list has nothing before its |", "Write it out in full.")
        if tail:
            return SyntaxNode("compound", "|", *_span(opening, closing), (*(items or ()), tail))
        return SyntaxNode("list", "", *_span(opening, closing), items or ())


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Nodes())
