"""Decides claims from their decision diagrams, and has pyDatalog confirm what those say."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import NamedTuple

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.claims.condition import cells_in, question_in
from life_logic.claims.finding import Finding, Refutation
from life_logic.claims.witnesses import Search, Witness
from life_logic.datalog.linking import LinkedProgram
from life_logic.errors import (
    Diagnostic,
    LifeLogicError,
    LimitError,
    Place,
    TextError,
    TimeLimitError,
)
from life_logic.language.claims import Claim, Question, is_named
from life_logic.language.clauses import Comparison, variables
from life_logic.language.modes import QUESTION
from life_logic.language.syntax.reading import read_claims, read_clauses
from life_logic.language.terms import Value, Variable
from life_logic.language.warnings import misfits_in
from life_logic.progress import notify, time_limit
from life_logic.queries.query import Helpers, answers
from life_logic.transition.boards import KIND_NAMES, any_board, middle_of
from life_logic.transition.diagram import Input
from life_logic.transition.told_counts import (
    ToldModel,
    about_told_counts,
    is_told_counts,
    model_for,
)
from life_logic.transition.transition import planes_read
from life_logic.transition.walls import stops_at_a_join
from life_logic.wording import allow_more_time, in_a_list
from life_logic.world import PLANE, Board
from life_logic.world.board import kinds_for
from life_logic.world.cells import around

_DENSITIES = (0.25, 0.45)
_WIDEST_SOUP = 50  # columns and rows from its middle


class LinkedClaim(NamedTuple):
    """A claim, with each of its queries checked and added to the program."""

    text: str
    place: Place
    violation: LinkedProgram
    premise: LinkedProgram | None


def linked_claims(
    texts: Sequence[tuple[str, str]], linked: LinkedProgram, helpers: Sequence[Helpers]
) -> list[LinkedClaim]:
    """The claims in these texts, each given with its source. Raises with all their faults."""
    read = [read_clauses(*one) for one in helpers]
    beside = [clause for clauses, _ in read for clause in clauses]
    if read:  # their faults are told once, and not for each claim
        linked.with_clauses(beside, [fault for _, faults in read for fault in faults])

    def with_question(question: Question) -> LinkedProgram:
        return linked.with_clauses([*beside, *question])

    found: list[LinkedClaim] = []
    faults: list[Diagnostic] = []
    for text, source in texts:
        claims, unread = _read_claims(text, source)
        if len(found) + len(claims) > limits.CLAIMS:
            raise LimitError(f"There are more claims than the limit of {limits.CLAIMS:,}.")
        for claim in claims:
            try:
                premise = with_question(claim.premise) if claim.premise else None
                violation = with_question(claim.violation)
                found.append(LinkedClaim(claim.text, claim.place, violation, premise))
            except TextError as error:
                unread += error.faults
        faults += sorted(unread, key=lambda fault: fault.place.line)
    if faults:
        raise TextError(*dict.fromkeys(faults))
    for one in found:
        _mention_slips(one)
    return found


def _mention_slips(claim: LinkedClaim) -> None:
    """A misspelt word never matches, which may make a claim true for nothing."""
    slips = misfits_in(claim.violation.relations)
    own = (slip for slip in slips if slip.place.source == claim.place.source)
    notify(*dict.fromkeys(f"{slip.place}: {slip.cause}. {slip.mend}" for slip in own))


def _read_claims(text: str, source: str) -> tuple[list[Claim], list[Diagnostic]]:
    claims, faults = read_claims(text, source)
    if not (claims or faults):
        mend = "Write one such as dead(C) :- is_born(C)."
        faults = [Diagnostic(Place(source, 0), "there is no claim here", mend)]
    return claims, faults


def kinds_that_run(automaton: Automaton) -> list[str]:
    """The kinds of board that the program is not refused on, the plainest first."""
    program, rule = automaton.program, automaton.rule
    kinds = [kind for kind in KIND_NAMES if kind in kinds_for(rule.grid)]
    try:
        automaton.on(PLANE).check_can_run()
    except LifeLogicError:  # such as birth on 0
        kinds.remove("plane")
    boards = (any_board(kind, rule.grid.dimensions) for kind in kinds)
    return [
        board.kind
        for board in boards
        if automaton.is_built_in or not stops_at_a_join(program, rule, board)
    ]


def decided(
    claim: LinkedClaim, automaton: Automaton, where: Board | Sequence[str], seconds: float
) -> Finding:
    """The finding for one finite board, or for every board of some kinds."""
    try:
        with time_limit(seconds):
            return _finding(claim, automaton, where)
    except TimeLimitError:
        obstacle = f"It ran out of time after {seconds:g} s. {allow_more_time()}"
    except LimitError as error:
        obstacle = str(error)
    return Finding(claim.text, "undecided", remark=obstacle)


def _finding(claim: LinkedClaim, automaton: Automaton, where: Board | Sequence[str]) -> Finding:
    search = Search(claim.violation)
    found = search.on(where)
    covers = _in_words(found.cleared, automaton)
    grid = automaton.rule.grid
    told = about_told_counts(grid) if is_told_counts(grid) else ""
    if found.witness:
        example = _replayed(claim, found.witness, automaton)
        return Finding(claim.text, "refuted", covers, example, remark=told)
    if not found.cleared:
        return Finding(claim.text, "undecided", remark=found.obstacle)
    _confirm(claim, search, where if isinstance(where, Board) else search.roomy(where[0]))
    is_vacuous = claim.premise is not None and _never_holds(claim.premise, where)
    return Finding(claim.text, "proved", covers, remark=found.obstacle, is_vacuous=is_vacuous)


def _in_words(cleared: Sequence[str], automaton: Automaton) -> str:
    if set(cleared) == {KIND_NAMES[kind] for kind in kinds_for(automaton.rule.grid)}:
        return "every board"
    return in_a_list(list(cleared)) if cleared else ""


def _never_holds(premise: LinkedProgram, where: Board | Sequence[str]) -> bool:
    try:
        found = Search(premise).on(where)
    except LimitError:
        return False
    return bool(found.cleared) and not found.witness


def _replayed(claim: LinkedClaim, witness: Witness, automaton: Automaton) -> Refutation:
    """Asks pyDatalog for the violation in the witness's world, just as `query` would."""
    world, own = witness.world, claim.violation.own
    *others, question = own.stated
    values = (Comparison("==", Variable(name), value) for name, value in witness.known.items())
    pinned = replace(question, body=(*question.body, *values))
    program = replace(claim.violation, own=automaton.linked.own)
    helpers = others[len(automaton.linked.own.stated) :]
    asked = replace(program.with_clauses([*helpers, pinned]), board=world.board)
    found: Sequence[dict[str, Value]]
    if is_told_counts(world.rule.grid):
        model = ToldModel(asked)
        model.hand_over(world)
        found = [dict(one) for one in model.solve((question_in(asked).head,))]
    else:
        found = answers(world, asked)
    if not found:
        raise _disagreement(claim, world.board)
    shown = [variable.name for variable in variables(question.head) if is_named(variable)]
    bindings = {name: found[0][name] for name in shown}
    cells = [cell for cell in cells_in(found[0], claim.violation) if cell in world.board]
    return Refutation(automaton.recorded_in(world), bindings, tuple(cells))


def _confirm(claim: LinkedClaim, search: Search, board: Board) -> None:
    """Raise if pyDatalog finds a violation in a seeded world, on a board where there is none."""
    linked, condition = replace(claim.violation, board=board), search.condition
    random, head = Random(0), question_in(linked).head
    if condition:
        middle = middle_of(board, linked.rule.grid)
        anchors = [cell for cell in sorted(around([middle], 1)) if cell in board]
        near = around(anchors, min(condition.reach, _WIDEST_SOUP))
        cells = [cell for cell in sorted(near) if cell in board]
        if linked.rule.grid.is_wide:  # each count takes long
            anchors = [middle]
        asked = [condition.anchored_at(cell) for cell in anchors[::2]]
    else:
        cells, asked = board.cells(), [{}]
    model = model_for(linked, condition.reach if condition else 0)
    for density in _DENSITIES:
        facts = (Input(*one) for one in product(cells, planes_read(linked, QUESTION)))
        soup = search.world_of([one for one in facts if random.random() < density], board)
        model.hand_over(soup, set(cells))
        if any(model.solve((head,), known) for known in asked):
            raise _disagreement(claim, board)


def _disagreement(claim: LinkedClaim, board: Board) -> LifeLogicError:
    return LifeLogicError(
        f"pyDatalog and the decision diagram disagree about the claim in {claim.place} on the "
        f"board '{board}', so nothing is proved. This is a fault in life-logic; please report it "
        "with the claim."
    )
