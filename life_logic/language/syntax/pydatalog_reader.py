"""Reads pyDatalog syntax into clauses, through `ast`. Nothing is ever executed."""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from life_logic import limits
from life_logic.errors import Diagnostic, LimitError, Place, TextError
from life_logic.language.claims import Claim, asking, check_head
from life_logic.language.clauses import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Goal,
    subterms,
    variables,
    with_parts,
    with_terms,
)
from life_logic.language.modes import question_of
from life_logic.language.syntax.pydatalog_terms import (
    AGGREGATE_KEYWORDS,
    FORMS,
    Statement,
    TermReader,
    statements,
)
from life_logic.language.terms import MADE_UP, OPPOSITES, Lookup, Range, Term, Variable

_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
}
_IMPORTS_PYDATALOG = re.compile(r"^[ \t]*(?:from|import)\s+pyDatalog\b", re.MULTILINE)
_AGGREGATE_FORMS = (
    "The aggregates are len_(X), sum_(X, for_each=Y), min_(X, order_by=X) and max_(X, order_by=X)."
)
_CLAIM_FORMS = (
    "Write head <= goal & goal, with a comparison in parentheses of its own. For goals that never "
    "hold together, leave out the head: <= goal & goal."
)


def parse_clauses(text: str, source: str) -> tuple[list[Clause], list[Diagnostic]]:
    """The clauses that parse, and a diagnostic for each statement that does not."""
    clauses: list[Clause] = []
    faults: list[Diagnostic] = []
    is_script = _IMPORTS_PYDATALOG.search(text) is not None
    for statement in statements(within_limit(text, source)):
        reader = _ClauseReader(statement, source)
        try:
            nodes = [node for node in reader.tree() if not _is_preamble(node, is_script)]
            clauses += [reader.clause(node) for node in nodes]
        except TextError as error:
            faults += error.faults
    return clauses, faults


def parse_question(text: str) -> list[Clause]:
    """Parse a query into its helper clauses, then QUESTION, whose head is what is shown."""
    lines = text.strip().removesuffix(".").splitlines()
    reader = _ClauseReader(Statement(1, [" ".join(lines)], ""), "query")
    match reader.tree():
        case [
            ast.Expr(value=ast.Compare(left=ast.Call() | ast.Compare(), ops=[ast.LtE()])) as node
        ]:
            return _asking_for_head(reader.clause(node))
        case [ast.Expr(value=node)]:
            return reader.question(node)
    raise TextError(
        Diagnostic(Place("query", 1, text=text), "this is not a query", "Ask, say, is_born(Cell).")
    )


def parse_claims(text: str, source: str) -> tuple[list[Claim], list[Diagnostic]]:
    """The claims that parse, and a diagnostic for each statement that does not."""
    claims: list[Claim] = []
    faults: list[Diagnostic] = []
    for statement in statements(text):
        try:
            claims.append(_claim(statement, source))
        except TextError as error:
            faults += error.faults
    return claims, faults


def variables_by_clause(text: str, source: str) -> Iterator[list[Variable]]:
    """For each clause of a valid text, every occurrence of a variable."""
    for clause in parse_clauses(text, source)[0]:
        terms = [*clause.terms(), *(clause.aggregate.counted if clause.aggregate else ())]
        yield [term for term in terms if isinstance(term, Variable)]


def without(clauses: Sequence[Clause], text: str, source: str) -> str:
    """The text with the lines of these clauses left empty."""
    gone = {clause.place.line for clause in clauses}
    return "\n".join("" if n in gone else line for n, line in enumerate(text.split("\n"), 1))


def within_limit(text: str, source: str) -> str:
    characters = len(text) - text.count("\n")  # a fact file's cells leave only their line ends
    if characters > limits.PROGRAM_CHARACTERS:
        raise LimitError(
            f"{source} has {characters:,} characters of clauses; "
            f"the limit is {limits.PROGRAM_CHARACTERS:,}."
        )
    return text


def _asking_for_head(clause: Clause) -> list[Clause]:
    """Turn a clause into a query for its head. An aggregate's value is shown under its name."""
    head = clause.head
    if clause.aggregate:
        value = Variable(head.name)
        head = replace(head, arguments=(*head.arguments, value), lookup=True)
    return [clause, question_of((head,))]


def _is_preamble(node: ast.stmt, is_script: bool) -> bool:
    """Whether a statement is a pyDatalog script's boilerplate, which is skipped."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Expr(value=ast.Constant(value=str())):
            return is_script
        case ast.Expr(value=ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))):
            return name == "create_terms" or (is_script and name == "clear")
    return False


class _ClauseReader(TermReader):
    """Reads one statement as a clause or a question."""

    def clause(self, node: ast.stmt) -> Clause:
        match node:
            case ast.Expr(value=value):
                last_line = self.statement.line + (node.end_lineno or 1) - 1
                clause = self._clause(value)
                return replace(clause, comment=self.statement.comment, last_line=last_line)
            case ast.Assign(targets=[ast.Subscript()]):
                raise self._function_refusal(node)
        raise self.refusal(node, "this is Python, not a clause or a fact", FORMS)

    def _clause(self, node: ast.expr) -> Clause:
        match node:
            case ast.UnaryOp(op=ast.UAdd(), operand=ast.Call() as fact):
                return Clause(self.atom(fact))
            case ast.UnaryOp(op=ast.UAdd(), operand=ast.Compare(left=ast.Subscript())):
                raise self._function_refusal(node)
            case ast.Compare(left=ast.Call() as head, ops=[ast.LtE()], comparators=[body]):
                return Clause(self.atom(head), self.goals(body))
            case ast.Compare(left=ast.Compare() as head, ops=[ast.LtE()], comparators=[body]):
                keys, aggregate = self._aggregate_head(head)
                return Clause(keys, self.goals(body), aggregate)
            case ast.Compare(ops=[_, _, *_], comparators=[*_, last]):
                raise self._bare_comparison_refusal(last)
            case ast.Tuple(elts=[_, second, *_]) | ast.BoolOp(values=[_, second, *_]):
                raise self._connective_refusal(node, second)
            case ast.Call():
                raise self.refusal(
                    node, "a fact without its + is ignored by pyDatalog", "Put + before it."
                )
        raise self.refusal(node, "this is not a clause or a fact", FORMS)

    def _aggregate_head(self, node: ast.Compare) -> tuple[Atom, Aggregate]:
        match node:
            case ast.Compare(
                left=ast.Subscript() as function,
                ops=[ast.Eq()],
                comparators=[ast.Call(func=ast.Name(id=kind)) as call],
            ):
                lookup = self._lookup(function, 0)
                head = Atom(lookup.name, lookup.keys, place=self.place(function))
                return head, self._aggregate(kind, call)
        raise self._function_refusal(node)

    def _aggregate(self, kind: str, call: ast.Call) -> Aggregate:
        if kind not in AGGREGATE_KEYWORDS:
            raise self.refusal(call, f"{kind} is not an aggregate", _AGGREGATE_FORMS)
        wanted = AGGREGATE_KEYWORDS[kind]
        if len(call.args) != 1 or [k.arg for k in call.keywords] != ([wanted] if wanted else []):
            raise self.refusal(call, f"{kind} has the wrong arguments", _AGGREGATE_FORMS)
        terms = [self.term(call.args[0])]
        for keyword in call.keywords:
            each = self.term(keyword.value)
            terms += each if isinstance(each, tuple) else [each]
        names = [term for term in terms if isinstance(term, Variable)]
        if names != terms or (wanted and len(names) == 1):
            raise self.refusal(
                call, f"{kind} takes plain variables", "Name the value in the body first."
            )
        if wanted == "order_by" and names[1:] != names[:1]:
            raise self.refusal(
                call, f"{kind} must be ordered by its own variable", _AGGREGATE_FORMS
            )
        return Aggregate(kind, names[0], tuple(names[1:]))

    def question(self, node: ast.expr) -> list[Clause]:
        """Read a query. A goal like (N == len_(X)) groups by the other shown variables."""
        nodes = _operands(node, ast.BitAnd)
        for one in nodes:
            match one:
                case ast.Compare(
                    left=ast.Name() as result,
                    ops=[ast.Eq()],
                    comparators=[ast.Call(func=ast.Name(id=kind)) as call],
                ) if kind in AGGREGATE_KEYWORDS and len(nodes) > 1:
                    aggregate = self._aggregate(kind, call)
                    body = tuple(self._goal(other) for other in nodes if other is not one)
                    shown = question_of(body).head.arguments
                    keys = tuple(key for key in shown if key not in aggregate.counted) or (0,)
                    head = Atom(f"total{MADE_UP}", keys, place=self.place(one))
                    total = replace(head, arguments=(*keys, self.term(result)), lookup=True)
                    return [Clause(head, body, aggregate), question_of((total,))]
        return [question_of(self.goals(node))]

    def goals(self, node: ast.expr) -> tuple[Goal, ...]:
        goals = [self._goal(one) for one in _operands(node, ast.BitAnd)]
        if len(goals) > limits.GOALS_IN_CLAUSE:
            cause = f"there are {len(goals)} goals here; the limit is {limits.GOALS_IN_CLAUSE}"
            raise self.refusal(node, cause, "Give some of them a relation of their own.")
        return tuple(goals)

    def _goal(self, node: ast.expr) -> Goal:
        match node:
            case ast.Call():
                return self.atom(node)
            case ast.UnaryOp(op=ast.Invert(), operand=ast.Call() as call):
                return replace(self.atom(call), negated=True, place=self.place(node))
            case ast.UnaryOp(op=ast.Invert(), operand=ast.Compare()):
                raise self.refusal(
                    node,
                    "a comparison or an aggregate cannot be negated: pyDatalog gets it wrong",
                    "Use the opposite comparison, or give it a relation of its own and "
                    "negate that.",
                )
            case ast.UnaryOp(op=ast.Invert()):
                mend = "Give these goals a relation of their own, and negate that."
                raise self.refusal(node, "only a single relation can be negated", mend)
            case ast.UnaryOp(op=ast.Not()):
                raise self.refusal(node, "`not` is Python's", "Negate with ~, as in ~alive(Cell).")
            case ast.Compare(left=left, ops=[operator], comparators=[right]):
                if type(operator) in _COMPARISONS:
                    return self._comparison(node, _COMPARISONS[type(operator)], left, right)
            case ast.Compare():
                raise self._bare_comparison_refusal(node)
            case (
                ast.Tuple(elts=[_, second, *_])
                | ast.BoolOp(values=[_, second, *_])
                | ast.BinOp(op=ast.BitOr(), right=second)
            ):
                raise self._connective_refusal(node, second)
        mend = "A goal is a relation such as alive(Cell), its negation, or a comparison (N < 4)."
        raise self.refusal(node, "this is not a goal", mend)

    def _comparison(self, node: ast.expr, operator: str, left: ast.expr, right: ast.expr) -> Goal:
        choices: Term
        match right:
            case _ if not operator.endswith("in"):
                choices = self.term(right)
            case ast.Call(func=ast.Name(id="range_"), args=[stop], keywords=[]):
                choices = Range(self.term(stop))
            case ast.List() | ast.Tuple():
                choices = self.term(right)
            case _:
                mend = "Write (X in [1, 2]) or (X in range_(9)); range_ takes one argument."
                raise self.refusal(right, f"`{operator}` needs a list or a range_", mend)
        return Comparison(operator, self.term(left), choices, self.place(node))

    def _function_refusal(self, node: ast.expr | ast.stmt) -> TextError:
        return self.refusal(
            node,
            "a function can only be defined by one aggregate; a default or a second value "
            "silently replaces it",
            "Write a relation with a clause for each case, as rules/counting.dl does for 0.",
        )

    def _connective_refusal(self, node: ast.expr, second: ast.expr) -> TextError:
        if isinstance(getattr(node, "op", None), ast.Or | ast.BitOr):
            return self.refusal(
                second, "a body has no `or`", "Write one clause for each alternative."
            )
        cause = "pyDatalog would ignore this goal, as a comma or `and` does not join goals"
        return self.refusal(second, cause, "Join goals with &.")


def _operands(node: ast.expr, joint: type[ast.operator]) -> list[ast.expr]:
    """The goals that & joins, or the alternatives that | does."""
    found, waiting = [], [node]
    while waiting:
        match waiting.pop():
            case ast.BinOp(left, operator, right) if isinstance(operator, joint):
                waiting += [right, left]
            case goal:
                found.append(goal)
    return found


# Claims. A head may be goals joined by & and |, or be left out.


def _claim(statement: Statement, source: str) -> Claim:
    *earlier, last = statement.lines  # as in a query, a full stop does no harm
    statement = statement._replace(lines=[*earlier, last.rstrip().removesuffix(".") or last])
    first, *rest = statement.lines
    place = Place(source, statement.line, 1, len(first), first)
    has_a_head = not first.lstrip().startswith("<=")
    if not has_a_head:  # Python cannot parse it until the arrow is blanked out
        statement = statement._replace(lines=[first.replace("<=", "  ", 1), *rest])
    reader = _ClauseReader(statement, source)
    match reader.tree():
        case [ast.Expr(value=node)]:
            head, body = _head_and_body(node, reader) if has_a_head else (None, node)
            text = reader.quote(node) if has_a_head else f"<= {reader.quote(node)}"
        case _:
            raise TextError(Diagnostic(place, "this is not one claim", _CLAIM_FORMS))

    blanks = count(1)
    given = _with_blanks_apart(reader.goals(body), blanks) if body else ()
    goals, helpers = list(given), list[Clause]()
    for number, node in enumerate(_operands(head, ast.BitOr) if head else ()):
        alternative = _with_blanks_apart(reader.goals(node), blanks)
        check_head(alternative, given)
        if denial := _opposite(alternative, given):
            goals.append(denial)
        else:
            arguments = tuple(variables(*given)) or (0,)
            call = Atom(f"head{MADE_UP}{number}", arguments, place=reader.place(node))
            helpers.append(Clause(call, (*given, *alternative)))
            goals.append(replace(call, negated=True))
    premise = asking(given, given, ()) if head and body else None
    return Claim(text, place, asking(goals, given, helpers), premise)


def _head_and_body(
    node: ast.expr, reader: _ClauseReader
) -> tuple[ast.expr | None, ast.expr | None]:
    match node:
        case ast.Compare(left=ast.Constant(value=False), ops=[ast.LtE()], comparators=[body]):
            return None, body
        case ast.Compare(left=head, ops=[ast.LtE()], comparators=[body]):
            return head, body
        case ast.UnaryOp(op=ast.UAdd(), operand=fact):
            return fact, None
        case ast.Tuple(elts=[_, second, *_]) | ast.BoolOp(values=[_, second, *_]):
            raise reader.refusal(second, "a comma, `and` or `or` does not join goals", "Use &.")
        case ast.Compare(ops=[_, _, *_]):
            raise reader.refusal(node, "each comparison needs its own parentheses", _CLAIM_FORMS)
        case ast.Call() | ast.UnaryOp(op=ast.Invert()):
            return node, None
    raise reader.refusal(node, "this is not a claim", _CLAIM_FORMS)


def _opposite(head: Sequence[Goal], body: Sequence[Goal]) -> "Goal | None":
    """One goal that holds just where the head does not; None if that takes a helper relation."""
    goal, *others = head
    if others or any(isinstance(term, Lookup) for term in subterms(goal)):
        return None
    if isinstance(goal, Atom) and goal.negated:
        return replace(goal, negated=False)
    if not set(variables(goal)) <= set(variables(*body)):
        return None
    if isinstance(goal, Comparison):
        return replace(goal, operator=OPPOSITES[goal.operator])
    return replace(goal, negated=True)


def _with_blanks_apart(goals: Sequence[Goal], numbers: Iterator[int]) -> tuple[Goal, ...]:
    """The goals with a variable of its own for each _, which in pyDatalog is one variable."""

    def apart(term: Term) -> Term:
        if isinstance(term, Variable) and term.name == "_":
            return Variable(f"_{MADE_UP}{next(numbers)}", term.place)
        return with_parts(term, apart)

    return tuple(with_terms(goal, apart) for goal in goals)
