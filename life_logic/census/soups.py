"""A census of many soups, under one rule or several: batches are fetched or run, and added up."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice

from life_logic import resources
from life_logic.automaton import Automaton
from life_logic.census.batch import Batch, SoupSpecification, Tally
from life_logic.census.results import Census
from life_logic.census.store import Store, opened
from life_logic.census.workers import LocalWorkers, tallies_from
from life_logic.engines.circuit.threads import thread_count
from life_logic.errors import LifeLogicError
from life_logic.language.program import clauses_in, samples_in
from life_logic.language.syntax.reading import PROLOG
from life_logic.language.terms import MADE_UP
from life_logic.progress import heartbeat
from life_logic.wording import option
from life_logic.world.board import size_text

Totals = Mapping[str, Tally]
"""A tally for each rule, keyed by the rule's notation."""


@dataclass(frozen=True)
class Job:
    automata: tuple[Automaton, ...]
    """One for each rule."""
    specification: SoupSpecification
    soups: int
    """The number of soups for each rule."""
    store: str | None = None
    workers: int | None = None
    scheduler: str | None = None

    def censuses(self, totals: Totals) -> list[Census]:
        """A census for each rule that has results so far."""
        begun = (one for one in self.automata if str(one.rule) in totals)
        return [Census(one, totals[str(one.rule)], self.specification) for one in begun]


def running_totals(job: Job) -> Generator[tuple[Totals, int], None, None]:
    """Yields the totals and the number of soups done after each batch. The mapping is reused."""
    totals, done = dict[str, Tally](), 0
    with ExitStack() as stack:
        store = stack.enter_context(opened(job.store, _settings(job))) if job.store else None
        if store and store.version == 1:
            _check_the_reading(job, store)
        for rule, tally in _tallies(job, store, stack):
            totals[rule] = totals.get(rule, Tally()) + tally
            done += tally.soups
            yield totals, done


def _check_the_reading(job: Job, store: Store) -> None:
    """Rerun one batch of a version 1 store, and raise LifeLogicError if its tally differs.

    Such a store may come from a release that read Prolog syntax and sample starts differently.
    """
    from life_logic.census.tallying import tally_of

    program, rule = job.automata[0].program, str(job.automata[0].rule)
    if not (program.syntax is PROLOG or samples_in(program)):
        return
    if kept := store.next_kept(rule, 0, job.soups):
        batch = Batch(
            rule, program.text, program.source, job.specification, kept.first, kept.tally.soups
        )
        if tally_of(batch) != kept.tally:
            raise LifeLogicError(
                f"The store {job.store} was made by a release that misread {program.source}, so "
                f"its tallies are those of another rule. Give {option('store')} another file."
            )


def _tallies(job: Job, store: Store | None, stack: ExitStack) -> Iterator[tuple[str, Tally]]:
    """Yields (rule, tally) lazily: first the stored batches, then those that have to be run."""
    gaps: list[tuple[Automaton, range]] = []
    for automaton in job.automata:
        at, name = 0, str(automaton.rule)
        while store and (kept := store.next_kept(name, at, job.soups)):
            heartbeat()
            if at < kept.first:
                gaps.append((automaton, range(at, kept.first)))
            at = kept.first + kept.tally.soups
            yield name, kept.tally
        gaps.append((automaton, range(at, job.soups)))
    batches = chain.from_iterable(_batches(job, *gap) for gap in gaps)
    for batch, tally in _done(job, batches, stack):
        if store:
            store.keep(batch, tally)
        yield batch.rule, tally


def _batches(job: Job, automaton: Automaton, soups: range) -> Iterator[Batch]:
    program, rule = automaton.program, automaton.rule
    size = job.specification.batch_size(job.soups * len(job.automata))
    for first in soups[::size]:
        count = min(size, soups.stop - first)
        yield Batch(str(rule), program.text, program.source, job.specification, first, count)


def _done(job: Job, batches: Iterator[Batch], stack: ExitStack) -> Iterator[tuple[Batch, Tally]]:
    firsts = list(islice(batches, job.workers or thread_count()))
    batches = chain(firsts, batches)
    if job.scheduler is not None and firsts:
        resources.require_extra("A census on a cluster", "distributed", extra="cluster")
        from life_logic.census.remote import DaskWorkers

        cluster = stack.enter_context(closing(DaskWorkers(job.scheduler)))
        cluster.check_scheduler()
        return tallies_from(cluster, batches)
    if len(firsts) > 1:
        return tallies_from(stack.enter_context(closing(LocalWorkers(len(firsts)))), batches)
    from life_logic.census.tallying import tally_of

    return ((batch, tally_of(batch)) for batch in batches)


def _settings(job: Job) -> dict[str, str]:
    """All that a stored tally depends on. A program's comments and layout are no part of it."""
    specification, least, greatest = job.specification, job.automata[0].rule, job.automata[-1].rule
    programs = {automaton.program for automaton in job.automata}
    clauses = [c for program in programs for c in clauses_in(program) if MADE_UP not in c.head.name]
    return {
        "the command": "survey" if specification.with_lifespans else "census",
        "the rule": str(least) if least == greatest else f"{least} to {greatest}",
        "clauses": "\n".join(sorted(map(str, clauses))),
        "the seed": str(specification.seed),
        "the size": size_text(specification.size),
        "the density": repr(specification.density),
        "the limit of generations": str(specification.generations),
    }
