"""One search: clingo proposes, and the Datalog engine confirms."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from life_logic import resources
from life_logic.automaton import Automaton
from life_logic.engines.datalog import DatalogEngine
from life_logic.engines.driver import generations_of
from life_logic.errors import LifeLogicError, NotLocalError
from life_logic.progress import heartbeat
from life_logic.search.grounding import check_size, clingo_program, origin_of
from life_logic.search.questions import Periodic, Predecessor, Question, SearchOptions
from life_logic.search.solver import EXHAUSTED, OPTIMUM, Model, solving
from life_logic.transition.transition import Transition
from life_logic.world import World
from life_logic.world.cells import shifted


@dataclass(frozen=True)
class Findings:
    """The result of a search. `str` gives its conclusion."""

    worlds: tuple[World, ...]
    complete: bool
    """Whether it is proved that there are no other answers."""
    optimal: bool
    """Whether the answers are proved the smallest, or the densest."""
    conclusion: str

    @property
    def outcome(self) -> Literal["found", "impossible", "undecided"]:
        return "found" if self.worlds else "impossible" if self.complete else "undecided"

    def __str__(self) -> str:
        return self.conclusion


class Search:
    """One search. The constructor checks the question; `findings` is valid however `run` ends."""

    def __init__(self, question: Question, options: SearchOptions, automaton: Automaton) -> None:
        self._started = time.monotonic()
        resources.require_extra("Search", "clingo")
        check_size(question)
        self._question, self._options, self._automaton = question, options, automaton
        self._transition = _transition_for(question, automaton)
        self.text = clingo_program(question, options, self._transition, automaton.effective_board)
        self.found: dict[Hashable, World] = {}
        self.best: Model | None = None
        """While an optimum is being sought, the best answer so far."""
        self._complete = self._optimal = False
        self._cut_short = "The search was stopped"

    def run(self, on_found: Callable[[World], object]) -> None:
        """Search until the options are met, no answer is left, the time is up or Ctrl-C is hit."""
        # Of clingo's presets, these did best on the questions in bench/search.py.
        preset = "handy" if self._question.file == "predecessor.lp" else "crafty"
        try:
            with solving(self.text, self._question.steps, [f"--configuration={preset}"]) as events:
                engine = self._ready_engine()  # while clingo works
                for model in self._answers(events):
                    self._keep(model, engine, on_found)
                    if len(self.found) == self._options.count:
                        break
        except KeyboardInterrupt:
            if self.best:  # a new engine, since the old one may have been interrupted
                self._keep(self.best, self._ready_engine(), on_found)
            raise

    def findings(self) -> Findings:
        worlds = tuple(self.found.values())
        return Findings(worlds, self._complete, self._optimal, self._conclusion(worlds))

    def _conclusion(self, worlds: tuple[World, ...]) -> str:
        """Says what was found, and exactly what was proved."""
        question, options, optimal = self._question, self._options, self._optimal
        source = "" if self._automaton.is_built_in else f" ({self._automaton.program.source})"
        rule_name = f"{self._transition.rule}{source}"
        sought = question.sought(plural=len(worlds) > 1) + options.narrowing()
        among = question.cells_that_count() if isinstance(question, Predecessor) else ""
        if options.narrowing() and among:
            sought += " among the cells that can affect the box"
        if worlds:
            number = f"{len(worlds):,}" if len(worlds) > 1 else "an" if sought[0] in "ao" else "a"
            sentences = [f"Found {number} {sought}, under {rule_name}."]
            cells = f"{worlds[0].population:,} cells"
            if options.optimum and optimal:
                extreme = "smaller" if options.smallest else "denser"
                sentences.append(f"It is proved that none is {extreme} than {cells}{among}.")
            elif options.optimum:
                best = options.optimum
                sentences.append(f"{self._cut_short}, so {cells} is not proved the {best}.")
            if self._complete:
                others = "others of that population" if optimal else "others"
                if isinstance(question, Periodic):
                    others += ", apart from shifts, phases and the rule's symmetries"
                sentences.append(f"There are no {others}{among}.")
            elif len(worlds) != options.count and (optimal or not options.optimum):
                sentences.append(f"{self._cut_short}, so there may be more.")
        elif self._complete:
            corollary = [] if options.narrowing() else [question.corollary()]
            sentences = [f"Proved: under {rule_name} there is no {sought}.", *corollary]
        else:
            sentences = [
                f"Undecided: under {rule_name}, no {sought} was found or ruled out.",
                f"{self._cut_short}.",
            ]
        return " ".join(sentences)

    def _answers(self, events: Iterator[Model | str]) -> Iterator[Model]:
        """The models that are answers: all of them, or only the best."""
        timeout = self._options.timeout
        for event in events:
            heartbeat()
            if event in (OPTIMUM, EXHAUSTED):
                self._optimal = self.best is not None
                yield from [self.best] if self.best else []
            if event == EXHAUSTED:
                self._complete = True
                return
            if isinstance(event, list) and self._options.optimum and not self._optimal:
                self.best = event
            elif isinstance(event, list):
                yield event
            if timeout and time.monotonic() - self._started > timeout:
                self._cut_short = f"The time limit of {timeout:g} s ran out"
                yield from [self.best] if self.best else []
                return

    def _keep(
        self, model: Model, engine: DatalogEngine, on_found: Callable[[World], object]
    ) -> None:
        question = self._question
        kind = question.kind_of(model, self._transition)
        if kind not in self.found:
            blank = self._automaton.recorded_in(question.blank)
            world = replace(blank, cells=shifted(model[0], *origin_of(question)))
            run = [later.cells for later in generations_of(world, engine, question.steps)]
            if not question.is_answered_by(run):
                raise LifeLogicError(
                    "The Datalog engine rejects an answer of clingo's. This is a fault in "
                    f"life-logic; please report the command and these cells: {sorted(run[0])}"
                )
            on_found(world)
            self.found[kind] = world

    def _ready_engine(self) -> DatalogEngine:
        blank = self._question.blank
        engine = DatalogEngine(self._automaton)
        if not blank.board.finite:
            engine.advance(blank)  # its first step loads the clauses
        return engine


def _transition_for(question: Question, automaton: Automaton) -> Transition:
    if automaton.rule.grid.is_wide:
        raise LifeLogicError(
            f"Search needs cells that see only their nearest neighbours, and {automaton.rule} is "
            "a rule of Larger than Life. To find its patterns, run soups."
        )
    try:
        return automaton.tabulated_transition(not isinstance(question, Periodic))
    except NotLocalError as obstacle:
        raise LifeLogicError(f"Search needs a truth table, but {obstacle}") from None
