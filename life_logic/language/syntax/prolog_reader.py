"""Reads the sentences of a Prolog text as Datalog. prolog_goals.py reads their bodies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from life_logic.errors import Diagnostic, Place, TextError
from life_logic.language.check.check import as_real_prolog
from life_logic.language.claims import Claim, asking, check_head
from life_logic.language.clauses import Clause, variables
from life_logic.language.modes import question_of
from life_logic.language.syntax.prolog_aggregates import FOLDS
from life_logic.language.syntax.prolog_goals import BodyReader, Context, negated
from life_logic.language.syntax.prolog_terms import SIGN, PrologText, Sentence, SyntaxNode, term_in
from life_logic.language.syntax.prolog_values import TermReader
from life_logic.language.terms import Variable
from life_logic.language.vocabulary import vocabulary

_NAME_AT_START = re.compile(r"\w*")
_AS_A_QUESTION = Context((), is_a_question=True)
_INTERPRETED = {("between", 3), ("member", 2), ("memberchk", 2), ("dif", 2), ("not", 1)}
_INTERPRETED |= {("forall", 2), *((name, 2) for name in FOLDS)}
_INTERPRETED |= {(name, arity) for name in ("aggregate", "aggregate_all") for arity in (3, 4)}
"""SWI-Prolog lets a program redefine these built-ins, but here they keep their usual meaning."""

_DECLARING = ("dynamic", "discontiguous", "table")
_DIRECTIVE = re.compile(rf"[:?]-(?!{SIGN})\s*(?:(?P<operator>{'|'.join(_DECLARING)})\s)?")
_STRATEGY = re.compile(r"\sas\s+(variant|subsumptive|incremental|opaque|shared|private)\s*$")
"""Tabling options that do not change the answers."""
_ENCODINGS = ("utf8", "iso_latin_1", "ascii", "text", "octet", "default")
_PLAIN_LIBRARIES = re.compile(
    r"aggregate|ansi_term|apply|assoc|clpfd|debug|dif|error|gensym|heaps|lists|main|nb_set|option"
    r"|ordsets|pairs|plunit|random|rbtrees|readutil|solution_sequences|statistics|tabling|time"
    r"|ugraphs|yall"
)
"""The libraries that do not change the meaning of a program's own clauses."""

_RESERVED = {
    0: "at_end_of_stream begin_of_file end_of_file fail false flush_output halt nl repeat true",
    1: """abolish acyclic_term asserta assertz at_end_of_stream atom atomic call callable close
        compound current_input current_output current_predicate discontiguous dynamic float
        flush_output get_byte get_char get_code ground halt initialization integer
        message_queue_destroy multifile mutex_destroy mutex_lock mutex_trylock mutex_unlock nl
        nonvar number once peek_byte peek_char peek_code portray put_byte put_char put_code rational
        read retract retractall set_input set_output string table thread_detach thread_get_message
        thread_peek_message thread_self throw var write write_canonical writeq""",
    2: """atom_chars atom_codes atom_length call char_code char_conversion clause close copy_term
        current_char_conversion current_prolog_flag get_byte get_char get_code goal_expansion is
        keysort length message_queue_create message_queue_property mutex_create mutex_property
        number_chars number_codes peek_byte peek_char peek_code phrase predicate_property put_byte
        put_char put_code read read_term set_prolog_flag set_stream_position sort stream_property
        subsumes_term term_expansion term_variables thread_get_message thread_peek_message
        thread_property thread_send_message thread_signal unify_with_occurs_check with_mutex write
        write_canonical write_term writeq""",
    3: """arg atom_concat bagof call catch compare current_op findall functor numbervars op open
        phrase read_term setof thread_create thread_get_message write_term""",
    4: "call goal_expansion open term_expansion",
    5: "call sub_atom",
    6: "call",
    7: "call",
    8: "call",
}
"""The names, by arity, that SWI-Prolog will not let a program define, or treats specially."""


class _Declaration(NamedTuple):
    kind: Literal["table", "import", "other"]
    name: str
    arity: int
    place: Place


def parse_clauses(text: str, source: str) -> tuple[list[Clause], list[Diagnostic]]:
    """The clauses that parse, and a diagnostic for each sentence that does not."""
    prolog = PrologText(text, source)
    clauses: list[Clause] = []
    declared: list[_Declaration] = []
    faults: list[Diagnostic] = []
    for sentence in prolog.sentences():
        try:
            if is_directive(prolog, sentence):
                declared += _declarations(prolog, sentence)
            else:
                clauses += _clauses_in(prolog, sentence)
            if not prolog.code.startswith(".", sentence.end):
                end = sentence.end
                raise prolog.refusal_at(end - 1, end, "there is no full stop", "Add one.")
        except TextError as error:
            name = _NAME_AT_START.match(prolog.code, sentence.start)
            faults += [replace(fault, subject=name[0] if name else "") for fault in error.faults]
    tabled = {(one.name, one.arity) for one in declared if one.kind == "table"}
    clauses = [replace(c, is_tabled=True) if c.head.indicator in tabled else c for c in clauses]
    return clauses, faults or list(_declaration_faults(declared, clauses))


def parse_question(text: str) -> list[Clause]:
    """Parse a query into its helper clauses, followed by the clause QUESTION."""
    prolog = PrologText(re.sub(r"^\s*\?-", lambda found: " " * len(found[0]), text), "query")
    sentences = list(prolog.sentences())
    if len(sentences) != 1:
        place = Place("query", 1, text=text.partition("\n")[0])
        raise TextError(Diagnostic(place, "this is not one query", "Ask, say, is_born(Cell)."))
    [sentence] = sentences
    node = term_in(prolog, sentence.start, sentence.end)
    reader = BodyReader(prolog, sentence, "query")
    goals = reader.body([node], _AS_A_QUESTION) or (reader.constant(node, True),)
    return [*reader.helpers, question_of(goals, prolog.quote(node.start, node.end))]


def parse_claims(text: str, source: str) -> tuple[list[Claim], list[Diagnostic]]:
    """The claims that parse, and a diagnostic for each sentence that does not."""
    prolog = PrologText(text, source)
    claims: list[Claim] = []
    faults: list[Diagnostic] = []
    for sentence in prolog.sentences():
        try:
            claims.append(_claim(prolog, sentence))
        except TextError as error:
            faults += error.faults
    return claims, faults


def variables_by_clause(text: str, source: str) -> Iterator[list[Variable]]:
    """For each clause of a valid text, every occurrence of a variable."""
    prolog = PrologText(text, source)
    terms = TermReader(prolog)
    for sentence in prolog.sentences():
        if not is_directive(prolog, sentence):
            parts = term_in(prolog, sentence.start, sentence.end).walk()
            yield [terms.variable(part) for part in parts if part.kind == "variable"]


def without(clauses: Sequence[Clause], text: str, source: str) -> str:
    """The text with these clauses blanked out."""
    prolog = PrologText(text, source)
    starts = {(clause.place.line, clause.place.column) for clause in clauses}
    places = {one: prolog.place(one.start, one.end) for one in prolog.sentences()}
    return prolog.without(one for one, at in places.items() if (at.line, at.column) in starts)


def _clauses_in(text: PrologText, sentence: Sentence) -> list[Clause]:
    """The sentence's own clause, then the helper clauses for parts of its body."""
    start, end, comment = sentence
    node = term_in(text, start, end)
    head, body = node.arguments if node.is_a(":-", 2) else (node, None)
    reader, arity = BodyReader(text, sentence, head.name), len(head.arguments)
    if head.kind not in ("atom", "compound") or not head.name.isidentifier():
        reader.refuse_if_not_datalog(head)
        mend = "Write name(...) :- goal, goal. Is a full stop missing, or a comma one too many?"
        raise text.refusal(head, "this cannot be the head of a clause", mend)
    if (head.name, arity) in _INTERPRETED or is_reserved(head.name, arity):
        cause = f"{head.name}/{arity} is built in"
        raise text.refusal(head, cause, "Give your own relation another name.")
    atom = reader.atom(head)
    goals = reader.body([body] if body else [], Context(tuple(variables(atom))))
    last_line = text.place(end, end).line
    clause = Clause(atom, goals, None, comment, last_line, text.quote(start, end + 1))
    return [clause, *reader.helpers]


def is_reserved(name: str, arity: int) -> bool:
    return name in _RESERVED.get(arity, "").split()


# Claims. A head may be any goal, or be left out.


def _claim(prolog: PrologText, sentence: Sentence) -> Claim:
    head, body = _head_and_body(prolog, sentence)
    start, end, _ = sentence
    text = prolog.quote(start, end + prolog.code.startswith(".", end))

    reader = BodyReader(prolog, sentence, "claim")
    given = reader.body(body, _AS_A_QUESTION)
    premise = asking(given, given, reader.helpers, text) if given and head else None
    for alternative in head.operands(";") if head else ():
        check_head(reader.body([alternative], Context(tuple(variables(*given)))), given)

    reader = BodyReader(prolog, sentence, "claim")
    goals = reader.body([*body, negated(head)] if head else body, _AS_A_QUESTION)
    goals = goals or (reader.constant(body[0], True),)
    violation = asking(goals, goals[:-1] if head else goals, reader.helpers, text)
    return Claim(text, prolog.place(start, end), violation, premise)


def _head_and_body(
    prolog: PrologText, sentence: Sentence
) -> tuple[SyntaxNode | None, list[SyntaxNode]]:
    start, end, _ = sentence
    if prolog.code.startswith(":-", start):
        if not prolog.code[start + 2 : end].strip():
            mend = "Write the goals that never hold together, as in :- alive(C), dead(C)."
            raise prolog.refusal_at(start, start + 2, "this claim has no head and no body", mend)
        return None, [term_in(prolog, start + 2, end)]
    node = term_in(prolog, start, end)
    if not node.is_a(":-", 2):
        return node, []
    head, body = node.arguments
    is_never = head.is_a("false", 0) or head.is_a("fail", 0)
    return (None if is_never else head), [body]


# A directive is a goal that Prolog runs as it loads the file. Only those that declare something are
# read. Any other could change what the clauses mean.


def is_directive(text: PrologText, sentence: Sentence) -> bool:
    return _DIRECTIVE.match(text.code, sentence.start) is not None


def _declarations(text: PrologText, sentence: Sentence) -> list[_Declaration]:
    """The declarations in a directive. Raises `TextError` if it does more than declare."""
    start = _DIRECTIVE.match(text.code, sentence.start)
    assert start
    operator, end = start["operator"], sentence.end
    if operator == "table" and (strategy := _STRATEGY.search(text.code, start.end(), end)):
        end = strategy.start()
    term = term_in(text, start.end(), end)
    if operator:
        return _listed(text, term, "table" if operator == "table" else "other")
    found = []
    for goal in term.operands(","):
        found += _declared_by(text, sentence, goal, is_alone=goal is term)
    return found


def _declared_by(
    text: PrologText, sentence: Sentence, goal: SyntaxNode, is_alone: bool
) -> list[_Declaration]:
    match goal.name, goal.arguments:
        case "table", [relations] if is_alone:
            return _listed(text, relations, "table")
        case "dynamic" | "discontiguous", [relations]:
            return _listed(text, relations, "other")
        case "encoding", [SyntaxNode("atom", name)] if is_alone and name in _ENCODINGS:
            return []
        case "module", [SyntaxNode("atom"), SyntaxNode("list") as exports] if is_alone:
            if re.fullmatch(r"\s*(:-\s*encoding\(\w+\)\.\s*)?", text.code[: sentence.start]):
                return _listed(text, exports, "other")
            cause = "a module is declared only at the start of a file"
            raise text.refusal(goal, cause, "Move this there, or remove it.")
        case "use_module", [SyntaxNode("compound", "library", arguments=[library]), *imports]:
            if library.kind != "atom" or not _PLAIN_LIBRARIES.fullmatch(library.name):
                cause = "a library can change what clauses mean, and this one is not known here"
                raise text.refusal(library, cause, "Remove the directive.")
            if library.name == "clpfd" and not imports:  # it rewrites every call of in/2
                return [_Declaration("import", "in", 2, text.place(goal.start, goal.end))]
            if [one.kind for one in imports] in ([], ["list"]):
                return [found for one in imports for found in _listed(text, one, "import")]
    cause = "a directive runs a goal, and a rule file only states clauses"
    raise text.refusal(sentence, cause, f"Remove it. {as_real_prolog()}")


def _listed(
    text: PrologText, relations: SyntaxNode, kind: Literal["table", "import", "other"]
) -> list[_Declaration]:
    """Parse a directive's predicate indicators, such as near/4, or a list of them."""
    is_a_list = relations.kind == "list" and kind != "table"
    found = []
    for item in relations.arguments if is_a_list else relations.operands(","):
        match item:
            case SyntaxNode(
                "compound", "/", arguments=[SyntaxNode("atom", name), SyntaxNode("number", arity)]
            ) if re.fullmatch(r"[0-9]{1,2}", arity):
                if is_reserved(name, int(arity)) and kind != "import":
                    cause = f"{name}/{arity} is built into SWI-Prolog"
                    raise text.refusal(item, cause, "Use another name.")
                found.append(_Declaration(kind, name, int(arity), text.place(item.start, item.end)))
            case _:
                cause = "this is not a relation's name and its number of arguments"
                mend = f"Write, say, near/4. {as_real_prolog()}"
                raise text.refusal(item, cause, mend)
    return found


def _declaration_faults(
    declared: Sequence[_Declaration], clauses: Sequence[Clause]
) -> Iterator[Diagnostic]:
    defined = {clause.head.indicator for clause in clauses}
    for kind, name, arity, place in declared:
        if kind == "table" and (name, arity) not in defined and name in vocabulary(2):
            yield Diagnostic(place, f"{name} is built in", "Do not table it.")
        if kind == "import" and (name, arity) in defined:
            cause = f"{name}/{arity} is imported, so SWI-Prolog does not use the clauses for it"
            yield Diagnostic(place, cause, "Do not import it.")
