"""The directives that a rule file may hold, and the names that SWI-Prolog keeps for itself.

A directive is a goal that Prolog runs as it loads the file. Only those that declare something are
read. Any other could change what the clauses mean.
"""

import re
from typing import Literal, NamedTuple

from life_logic.errors import Place
from life_logic.language.check.check import as_real_prolog
from life_logic.language.syntax.prolog_sentences import SIGN, PrologText, Sentence
from life_logic.language.syntax.prolog_terms import SyntaxNode, term_in

_DECLARING = ("dynamic", "discontiguous", "table")
_START = re.compile(rf"[:?]-(?!{SIGN})\s*(?:(?P<operator>{'|'.join(_DECLARING)})\s)?")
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


class Declaration(NamedTuple):
    kind: Literal["table", "import", "other"]
    name: str
    arity: int
    place: Place


def is_reserved(name: str, arity: int) -> bool:
    return name in _RESERVED.get(arity, "").split()


def is_directive(text: PrologText, sentence: Sentence) -> bool:
    return _START.match(text.code, sentence.start) is not None


def declarations(text: PrologText, sentence: Sentence) -> list[Declaration]:
    """The declarations in a directive. Raises `TextError` if it does more than declare."""
    start = _START.match(text.code, sentence.start)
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
) -> list[Declaration]:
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
            raise text.refusal(goal.start, goal.end, cause, "Move this there, or remove it.")
        case "use_module", [SyntaxNode("compound", "library", arguments=[library]), *imports]:
            if library.kind != "atom" or not _PLAIN_LIBRARIES.fullmatch(library.name):
                cause = "a library can change what clauses mean, and this one is not known here"
                raise text.refusal(library.start, library.end, cause, "Remove the directive.")
            if library.name == "clpfd" and not imports:  # it rewrites every call of in/2
                return [Declaration("import", "in", 2, text.place(goal.start, goal.end))]
            if [one.kind for one in imports] in ([], ["list"]):
                return [found for one in imports for found in _listed(text, one, "import")]
    cause = "a directive runs a goal, and a rule file only states clauses"
    raise text.refusal(sentence.start, sentence.end, cause, f"Remove it. {as_real_prolog()}")


def _listed(
    text: PrologText, relations: SyntaxNode, kind: Literal["table", "import", "other"]
) -> list[Declaration]:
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
                    raise text.refusal(item.start, item.end, cause, "Use another name.")
                found.append(Declaration(kind, name, int(arity), text.place(item.start, item.end)))
            case _:
                cause = "this is not a relation's name and its number of arguments"
                mend = f"Write, say, near/4. {as_real_prolog()}"
                raise text.refusal(item.start, item.end, cause, mend)
    return found
