"""Reads claims in either syntax, and links each with the program that it is about."""

from collections.abc import Sequence
from typing import NamedTuple

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.errors import Diagnostic, LimitError, Place, TextError
from life_logic.language.claims import Claim, Question
from life_logic.language.syntax.reading import read_claims, read_clauses
from life_logic.language.warnings import misfits_in
from life_logic.progress import notify
from life_logic.queries.query import Helpers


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
