"""Opens someone's Prolog file: loads it and finds its interface, or says why it cannot."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain

from life_logic.crosscheck.foreign.boards import SMALL, soup_on
from life_logic.crosscheck.foreign.interface import (
    INPUTS,
    OUTPUTS,
    Foreign,
    Interface,
    Opened,
    OwnBoard,
    Stated,
)
from life_logic.crosscheck.foreign.prolog.printing import Printing, printing_program
from life_logic.crosscheck.foreign.prolog.search import STATED, Search, Survey
from life_logic.crosscheck.foreign.prolog.session import Session, is_syntax_error
from life_logic.crosscheck.foreign.terms import Key
from life_logic.crosscheck.trace import Reference
from life_logic.errors import Diagnostic, LifeLogicError, TextError, did_you_mean
from life_logic.formats.pattern import Source
from life_logic.wording import in_a_list, option
from life_logic.world import Rule

_LIFE_6 = "life(Columns, Rows, Cells, Generations, Birth, Survival)"
_PREDICATES_LISTED, _TROUBLES_LISTED, _FAULTS_LISTED = 30, 3, 10
_PATIENCE = 20
_FULL_STOP = re.compile(r"\.\s")


def opened_prolog(
    file: Source, stated: Stated, rule: Rule, ours: Reference, seconds: float, stack: ExitStack
) -> Opened:
    """The program with its interface. The sessions that it starts end with `stack`."""
    sessions = _dialects(file, stated, seconds, stack)
    session = next(sessions)
    if stated.goal is not None:
        _check_goal(session, stated)
    survey = Survey(session, stated, rule)
    interface = Interface(stated.goal or _LIFE_6, alive=stated.alive, next=stated.next)
    is_life_6 = not survey.is_partly_stated and ("life", 6) in survey.outline.clauses
    if is_life_6 or (stated.goal and interface.prints and interface.takes_a_world):
        ways = survey.variants(interface)
        program = printing_program(chain([session], sessions), ways, survey.clues, ours)
        soup = soup_on(program.interface.board.sized(SMALL), rule, 0)
        if not is_life_6 or program.probe(soup, _PATIENCE).generations:
            return Opened(program, faults=session.faults)
    search = Search(survey)
    step = search.step()
    if not (step and step.behaviour.is_regular) and (old := next(sessions, None)):
        other = Search(Survey(old, stated, rule)).step()
        if other and (not step or other.behaviour.is_regular):
            step = other
    if step:
        if not stated.goal:
            _check_step_is_loaded(survey, step.candidate.key)
        return Opened(step.program, step.doubt, session.faults)
    if stated.goal or is_life_6:
        return _as_it_is_stated(interface, survey, ours)
    raise _nothing_found(search)


def _dialects(file: Source, stated: Stated, seconds: float, stack: ExitStack) -> Iterator[Session]:
    """The file as SWI-Prolog reads it, and as it did before version 7, where that may matter."""

    def loaded(is_traditional: bool) -> Session:
        session = Session(file, stated.is_trusted, seconds, is_traditional)
        return stack.enter_context(closing(session))

    modern = loaded(is_traditional=False)
    if _syntax_errors(modern):
        old = loaded(is_traditional=True)
        yield modern if _syntax_errors(old) else old
        return
    yield modern
    if re.search(r'(?<!format\()(?<!write\()"[^"\n]*"', file.text + (stated.goal or "")):
        yield loaded(is_traditional=True)


def _syntax_errors(session: Session) -> list[Diagnostic]:
    return list(filter(is_syntax_error, session.faults))


def not_loaded(name: str, faults: tuple[Diagnostic, ...]) -> str:
    return f"SWI-Prolog did not load all of {name}.\n{TextError(*faults[:_FAULTS_LISTED])}"


def _check_goal(session: Session, stated: Stated) -> None:
    goal, file = str(stated.goal), session.file.name
    reply = session.inspected(goal)
    if words := reply.get("unreadable"):
        raise LifeLogicError(f"SWI-Prolog cannot read the goal {goal}: {words.splitlines()[0]}.")
    for template in filter(None, (stated.cell_term, stated.alive, stated.next)):
        if "unreadable" in session.inspected(f"_ = ({template})"):
            raise LifeLogicError(f"The template {template} is no Prolog term.")
    for name, arity in reply["undefined"]:
        if errors := _syntax_errors(session):
            raise TextError(*errors)
        defined = _listed(session.outline.with_rules)
        raise LifeLogicError(
            f"{file} has no {name}/{arity}. It defines {defined}. Without {option('goal')}, its "
            "step is looked for."
        )
    known = (*INPUTS, *OUTPUTS)
    for name in sorted(set(reply["once"]) - set(known)):
        if not name.startswith("_"):
            raise LifeLogicError(
                f"The goal has the variable {name}, which means nothing here. "
                f"{did_you_mean(name, known)} {in_a_list(list(INPUTS))} go in; one of "
                f"{in_a_list(list(OUTPUTS))} comes out.".replace("  ", " ")
            )
    outputs = [name for name in OUTPUTS if name in reply["variables"]]
    if len(outputs) > 1:
        raise LifeLogicError(f"The goal has both {in_a_list(outputs)}. Write _ for all but one.")
    if outputs and not Interface(goal, alive=stated.alive).takes_a_world:
        raise LifeLogicError("The goal gives a generation but takes none. Add Cells, Grid or List.")


def _as_it_is_stated(interface: Interface, survey: Survey, ours: Reference) -> Opened:
    """A goal that is no step. It may bring its own start, or else the check says how it fails."""
    stated, session, variants = survey.stated, survey.session, survey.variants(interface)
    needs_a_board = interface.is_told_a_size or stated.size
    kind = stated.kind or ("bounded" if needs_a_board else "plane")
    origin = 1 if stated.origin is None else stated.origin
    board = OwnBoard(kind, stated.size, interface.takes_one_side)
    program = Foreign(
        Printing(session, ours) if interface.prints else session,
        replace(variants[0], origin=(origin, origin), board=board),
    )
    answers = program.probe(soup_on(board.sized(SMALL), survey.rule, 0), _PATIENCE).next is not None
    is_all_stated = len(variants) == 1 and (needs_a_board or stated.kind)
    doubt = "" if answers and is_all_stated else "called so, it is no step on any usual board"
    return Opened(program, doubt, session.faults)


def _check_step_is_loaded(survey: Survey, step: Key) -> None:
    """Raise if a clause that could not be read names the step, or a part of it."""
    file, outline = survey.session.file, survey.outline
    parts = {step[0], *(name for name, _ in outline.reached_from(step) & outline.clauses.keys())}
    for fault in _syntax_errors(survey.session):
        if fault.place.source != file.name or parts & _names_round(fault.place.line, file.text):
            raise LifeLogicError(
                f"{not_loaded(file.name, survey.session.faults)}\n\n"
                "That may be part of its step. Mend it, and check the file again."
            )


def _names_round(line: int, text: str) -> set[str]:
    """The predicates that are named between the full stops on either side of a line's start."""
    lines = re.sub(r"%.*", "", text).split("\n")
    before = _FULL_STOP.split("\n".join(lines[: line - 1]) + "\n")[-1]
    after = _FULL_STOP.split("\n".join(lines[line - 1 :]))[0]
    return set(re.findall(r"\w+(?=\(|\s*:-)", before + after))


def _nothing_found(search: Search) -> LifeLogicError:
    session = search.survey.session
    tried = [key for key in dict.fromkeys(one.key for one in search.tried) if key != STATED]
    name, faults = session.file.name, session.faults
    needs = [trace for one, trace in search.experiments.troubles if trace.ending == "needs"]
    lines = [f"Nothing in {name} acts as a step from one generation to the next."]
    if _syntax_errors(session):
        lines[0] = f"{name} has a syntax error, and what is left of it has no step."
    elif needs or any("confined" in fault.cause for fault in faults):
        lines[0] = (
            f"Nothing in {name} acts as a step while it is confined; {option('trust')} frees it."
        )
    if tried:
        lines.append(f"Tried {_listed(tried)}, with a world as rows, one list, cells or facts.")
    else:
        lines.append(f"It defines {_listed(search.survey.outline.with_rules)}.")
    # The first way to call a predicate is the likeliest.
    telling: dict[Key, str] = {}
    for candidate, trace in sorted(
        search.experiments.troubles,
        key=lambda pair: (not pair[0].is_meant_as_a_step, pair[1].ending not in ("needs", "done")),
    ):
        shown = candidate.interface.goal or candidate.interface.next or candidate.interface.alive
        telling.setdefault(candidate.key, f"    {shown} {trace.trouble.rstrip('.')}.")
    lines += list(telling.values())[:_TROUBLES_LISTED]
    lines.append(
        f"Say what to call with {option('goal')}, and {option('cell_term')} or "
        f"{option('symbols')}; or name the relation that holds the world with {option('alive')}, "
        f"and {option('next')}."
    )
    if faults:
        lines.append(f"\n{not_loaded(name, faults)}")
    return LifeLogicError("\n".join(lines))


def _listed(keys: list[Key]) -> str:
    more = ", ..." if len(keys) > _PREDICATES_LISTED else ""
    names = ", ".join(f"{name}/{arity}" for name, arity in keys[:_PREDICATES_LISTED])
    return names + more or "no predicate with a rule"
