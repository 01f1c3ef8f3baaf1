"""Operations on programs: tabulating, checking and exporting."""

from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from life_logic.api.arguments import (
    ProgramLike,
    as_automaton,
    as_program,
    as_rule_text,
    as_world,
    start_under,
)
from life_logic.api.setup import Setup, empty_world
from life_logic.api.worlds import parse_rule
from life_logic.automaton import Automaton, rule_computed
from life_logic.errors import Diagnostic, LifeLogicError, LimitError, NotLocalError, TimeLimitError
from life_logic.formats import notation
from life_logic.language.built_in import built_in_for
from life_logic.language.program import (
    Program,
    has_states,
    needs_the_cube,
    reads_lists,
    rule_file_of,
)
from life_logic.progress import time_limit
from life_logic.transition.boards import KIND_NAMES
from life_logic.wording import counted, in_a_list
from life_logic.world import CUBE, PLANE, Board, Rule, World
from life_logic.world.board import board_kind, kinds_for
from life_logic.world.checks import as_text

EXPORTS = ("prolog", "clingo", "golly")
_SECONDS_FOR_SYMMETRY = 10
_MOST_LINES_NAMED = 5


def truth_table(program: ProgramLike, rule: Rule | str | None = None) -> Rule:
    """The rule that a local program computes, given this rule's grid and lists (or Life's)."""
    lists = parse_rule(notation.DEFAULT_RULE if rule is None else as_rule_text(rule))
    return table_of(as_automaton(PLANE, lists, as_program(program)))


def table_of(automaton: Automaton) -> Rule:
    is_wide = automaton.rule.grid.is_wide  # then the grid is the cause, and not some clause
    if reason := (None if is_wide else automaton.locality.reason) or automaton.why_no_truth_table:
        raise NotLocalError(f"{automaton.program.source} has no truth table.\n{reason}")
    _check_one_state_each(automaton)
    return automaton.transition.rule


def _check_one_state_each(automaton: Automaton) -> None:
    from life_logic.transition.derivation import derived
    from life_logic.transition.faults import check_one_state_each  # it needs pyDatalog

    program, rule = automaton.program, automaton.rule
    if automaton.proofs_use_counts:
        transition = derived(program, rule, with_counts=True, is_exact_at_walls=True)
    else:
        transition = automaton.transition
    check_one_state_each(transition, program, rule)


def computed_rule(automaton: Automaton) -> Rule | None:
    """The rule string that says what a program does; None if it is not local, or there is none."""
    if automaton.rule.grid.is_wide:
        from life_logic.equivalence.diagnosis import rule_of

        return rule_of(automaton)
    return None if automaton.locality.reason else rule_computed(automaton.transition)


def exact_rule(automaton: Automaton) -> Rule | None:
    """The rule that gives the same run as the program on its board, edges included; or None."""
    if automaton.program == built_in_for(automaton.rule):
        return automaton.rule
    if automaton.why_not_local or automaton.effective_board != automaton.board:
        return None
    return computed_rule(automaton)


def given_lists(program: Program, rule: Rule) -> str:
    """The phrase ", given the lists of RULE" if the program reads the lists; else empty."""
    return f", given the lists of {rule}" if reads_lists(program) else ""


def check(program: Program, rule: Rule) -> str:
    """A report of what a sound program computes, and on which boards it is not local."""
    from life_logic.transition.walls import stops_at_a_join

    automaton = Automaton.of(PLANE, rule, program)
    found, rule = automaton.locality, automaton.rule
    if found.reach is not None and has_states(program):
        _check_one_state_each(automaton)
    torus = Board("torus", *(10,) * rule.grid.dimensions)
    about_joins = []
    if place := stops_at_a_join(program, rule, torus):
        about_joins.append(
            f"It finds cells by arithmetic ({place}), so it is refused on a board with joined "
            "edges. To cross a join, use neighbour, or wrap with board_size."
        )
    if found.reach is None:
        verdict = f"{program.source} is sound, but not local: it runs on pyDatalog only."
        return "\n\n".join([f"{verdict}\n{found.reason}", *about_joins])
    if found.reason or rule.grid.is_wide:
        verdict = f"{program.source} is sound{'' if rule.grid.is_wide else ', but not local'}."
        if computed := computed_rule(automaton) or _as_larger_than_life(automaton):
            verdict += f" It computes {notation.rule_name(computed)}{given_lists(program, rule)}."
        if not rule.grid.is_wide:  # there, looking far is what the grid is for
            verdict += f"\n{found.reason}"
        paragraphs = [verdict, _where_it_is_compiled(automaton, bool(about_joins)), *about_joins]
        return "\n\n".join([*paragraphs, *_symmetry(automaton)])
    verdict = f"{program.source} is sound and local. {_what_it_computes(automaton)}"
    if rule.grid.has_layers:
        compiled = _where_it_is_compiled(automaton, bool(about_joins))
        return "\n\n".join([verdict, compiled, *about_joins, *_symmetry(automaton)])
    kinds = [kind for kind in kinds_for(rule.grid) if kind != "plane"]
    exceptions: dict[str, str] = {}
    for board in (Board(kind, side, side) for kind in kinds for side in (10, 2)):
        is_refused = about_joins and board.traits.glued
        if not is_refused and (why := automaton.on(board).why_not_local):
            exceptions.setdefault(why.split("\n")[0], why)
    slow = [
        f"On some boards it is not local, and runs on pyDatalog only:\n{why}"
        for why in exceptions.values()
    ]
    return "\n\n".join(
        [verdict, *_hidden_lines(program), *about_joins, *slow, *_symmetry(automaton)]
    )


def _where_it_is_compiled(automaton: Automaton, stops_at_joins: bool) -> str:
    """A paragraph on the boards on which the engine for wide neighbourhoods runs a program."""
    side, compiled, obstacles = 2 * (automaton.locality.reach or 1) + 2, [], {}
    for kind in ("plane", "bounded") if stops_at_joins else ("plane", "bounded", "torus"):
        size = () if kind == "plane" else (side,) * automaton.rule.grid.dimensions
        try:
            automaton.on(Board(kind, *size)).wide_transition()
            compiled.append(KIND_NAMES[kind])
        except NotLocalError as error:
            obstacles[KIND_NAMES[kind]] = str(error)
        except LifeLogicError:  # birth on 0, with which it does not run there at all
            continue
    lines = [f"It is compiled on {in_a_list(compiled)}."] if compiled else []
    if obstacles:
        why = next(iter(obstacles.values()))
        lines.append(f"On {in_a_list(list(obstacles))} it runs on pyDatalog only: {why}")
    return "\n".join(lines)


def _as_larger_than_life(automaton: Automaton) -> Rule | None:
    """The rule of a program whose one count has a shape that Larger than Life names."""
    from life_logic.language.wide_grids import shape_clauses, shaped_grid  # it needs NumPy

    with suppress(LimitError):
        transition = automaton.transition_with_counts
        if len(transition.counts) == 1 and transition.grid.is_flat:
            stencil = transition.counts[0].stencil
            for grid in (shaped_grid(stencil.reach, letter) for letter in shape_clauses()):
                if grid.stencil == stencil:
                    return rule_computed(replace(transition, grid=grid))
    return None


def _hidden_lines(program: Program) -> list[str]:
    """Paragraphs on the lines of a rule table that can never match."""
    if not (file := rule_file_of(program)):
        return []
    from life_logic.language.tables.table import RuleTable
    from life_logic.transition.tables import hidden_lines

    if not isinstance(file.body, RuleTable):
        return []
    hidden = hidden_lines(file.body)
    if not hidden:
        return ["Every line of its table can match."]
    found = []
    for line, earlier in hidden:
        numbers = [str(one.row.number) for one in earlier[:_MOST_LINES_NAMED]]
        if len(earlier) > len(numbers):
            numbers.append(f"{len(earlier) - len(numbers):,} more")
        which = (
            f"line {numbers[0]} takes" if len(earlier) == 1 else f"lines {in_a_list(numbers)} take"
        )
        cause = f"this line can never match: {which} all its cases first"
        found.append(str(Diagnostic(line.row.place(), cause)))
    total = f"{counted(len(hidden), 'line')} can never match. Delete such a line, or move it up."
    return [total, "\n".join(found)]


def _symmetry(automaton: Automaton) -> list[str]:
    """A paragraph on its rotations and reflections, if it treats all places alike."""
    from life_logic.equivalence.symmetries import about_symmetry

    if automaton.locality.reach is None:
        return []
    try:
        with time_limit(_SECONDS_FOR_SYMMETRY):
            return [about_symmetry(automaton)]
    except (LimitError, TimeLimitError) as error:
        return [f"Which rotations and reflections it respects is undecided. {error}"]


def _what_it_computes(automaton: Automaton) -> str:
    program, rule = automaton.program, automaton.rule
    if computed := computed_rule(automaton):
        return f"It computes {notation.rule_name(computed)}{given_lists(program, rule)}."
    traits = [f"has {rule.states} states"] if has_states(program) else []
    if memory := automaton.memory:
        traits.append(f"looks {counted(memory, 'generation')} back")
    return f"It {in_a_list([*traits, 'computes what no rule string says'])}."


def export(
    world: World | None = None,
    to: str = "prolog",
    *,
    program: ProgramLike = None,
    name: str | None = None,
) -> str:
    """Translates a world's program and cells to Prolog, clingo or a rule file for Golly.

    `name` is the name of the rule in Golly.
    """
    if not isinstance(to, str) or to not in EXPORTS:
        raise LifeLogicError(f"Clauses cannot be exported to {to!r}. Use {', '.join(EXPORTS)}.")
    if name is not None and to != "golly":
        raise LifeLogicError("Only a rule file for Golly has a name. Leave the name out.")
    options = {} if name is None else {"name": as_text(name, "A rule's name")}
    clauses = as_program(program)
    start = stand_in_world(setup_for(clauses)) if world is None else as_world(world)
    world, automaton = start_under(start, clauses)
    text: str = import_module(f"life_logic.exports.{to}").export(world, automaton, **options)
    return text


def stand_in_world(setup: Setup) -> World:
    """An empty world for the options' board and rule. With no size, the board is 10x10."""
    is_not_finite = setup.board == "plane" or board_kind(setup.board or "bounded").endless
    has_board = setup.size or is_not_finite or ":" in (setup.rule or "")
    size = (10, 10, 10) if setup.asks_for_the_cube else (10, 10)
    return empty_world(setup if has_board else replace(setup, size=size))


def setup_for(program: Program | None, setup: Setup | None = None) -> Setup:
    """The options, moved to the cube if the program needs it and they give no grid or size."""
    setup = setup or Setup()
    is_open = not (setup.grid or setup.size)
    return replace(setup, grid=CUBE) if is_open and program and needs_the_cube(program) else setup
