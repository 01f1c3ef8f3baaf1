"""A table or a tree as facts. The files in rules/tables/ say what each relation means."""

from collections.abc import Mapping
from functools import lru_cache

from life_logic.language.sorts import Number, Signature, Text
from life_logic.language.tables.table import IN_ANY_ORDER, PERMUTE, Entry, RuleTable
from life_logic.language.tables.tree import RuleTree
from life_logic.language.terms import Value
from life_logic.language.vocabulary import STATE, vocabulary

Rows = dict[str, list[tuple[Value, ...]]]

_WAYS_OF_A_FORM = 10  # a form's ways are numbered 0 to 8, then 10 to 18, and so on


def signatures_of(body: RuleTable | RuleTree) -> dict[str, Signature]:
    number, direction = Number(0, 2**40), vocabulary(2)["neighbour"][1]
    shared: dict[str, Signature] = {"looks": (direction,), "neighbourhood_size": (Number(2, 8),)}
    if isinstance(body, RuleTree):
        return {
            **shared,
            "root": (number,),
            "asks": (number, direction),
            "branch": (number, STATE, number),
            "leaf": (number, STATE, STATE),
        }
    forms = frozenset(str(form) for _, form in _ways(body)["finishes"])
    return {
        **shared,
        "then_takes": (number, number, number, number),
        "then_repeats": (number, number, Number(1, 2**40), number),
        "listed": (number, STATE, STATE),
        "ends": (number, number),
        "gives": (number, STATE),
        "gives_bound": (number, number, Number(1, 2**40)),
        "starts": (number,),
        "turns": (number, direction, number),
        "picks": (number, direction, number),
        "permutes": (number,),
        "finishes": (number, Text(forms)),
    }


@lru_cache(maxsize=16)
def facts_of(body: RuleTable | RuleTree) -> Mapping[str, tuple[tuple[Value, ...], ...]]:
    rows = _of_a_tree(body) if isinstance(body, RuleTree) else _lines(body) | _ways(body)
    rows["looks"] = [(direction,) for direction in body.directions]
    rows["neighbourhood_size"] = [(len(body.directions),)]
    return {name: tuple(found) for name, found in rows.items()}


def _of_a_tree(tree: RuleTree) -> Rows:
    rows: Rows = {"root": [(tree.nodes[-1].row.number,)], "asks": [], "branch": [], "leaf": []}
    for row, depth, children in tree.nodes:
        if depth == 1:
            rows["leaf"] += [(row.number, state, new) for state, new in enumerate(children)]
        else:
            rows["asks"].append((row.number, tree.direction_at(depth)))
            lines = [tree.nodes[child].row.number for child in children]
            rows["branch"] += [(row.number, state, line) for state, line in enumerate(lines)]
    return rows


def _lines(table: RuleTable) -> Rows:
    rows: Rows = {
        name: [] for name in ("then_takes", "then_repeats", "ends", "gives", "gives_bound")
    }
    sets: dict[tuple[int, ...], int] = {}
    prefixes: dict[tuple[str, int, int, int], int] = {}

    def set_and_weight(entry: Entry) -> tuple[int, int]:
        weight = 0 if entry.variable is None else table.states**entry.variable
        return sets.setdefault(entry.states, len(sets)), weight

    for line in table.lines:
        neighbours, prefix, met = list(line.neighbours), 0, set[int]()
        if table.symmetry == PERMUTE:  # any order will do, and this one fails soonest
            neighbours.sort(key=lambda entry: (len(entry.states), entry.states))
        for entry in line.centre, *neighbours:
            relation = "then_repeats" if entry.variable in met else "then_takes"
            step = (relation, prefix, *set_and_weight(entry))
            prefix = prefixes.setdefault(step, len(prefixes) + 1)
            if entry.variable is not None:
                met.add(entry.variable)
        rows["ends"].append((prefix, line.row.number))
        if line.result.variable is None:
            rows["gives"].append((line.row.number, line.result.states[0]))
        else:
            rows["gives_bound"].append((line.row.number, *set_and_weight(line.result)))
    for (relation, prefix, number, weight), longer in prefixes.items():
        rows[relation].append((prefix, number, weight, longer))
    rows["listed"] = [
        (number, index, state)
        for states, number in sets.items()
        for index, state in enumerate(states)
    ]
    return rows


def _ways(table: RuleTable) -> Rows:
    rows: Rows = {name: [] for name in ("starts", "turns", "picks", "permutes", "finishes")}
    if table.symmetry == PERMUTE:  # a way has a bit for each neighbour that is read
        all_read = 2 ** len(table.directions) - 1
        rows["starts"], rows["finishes"] = [(0,)], [(all_read, IN_ANY_ORDER)]
        for way in range(all_read):
            rows["permutes"].append((way,))
            for place, direction in enumerate(table.directions):
                if not way & 2**place:
                    rows["picks"].append((way, direction, way + 2**place))
        return rows
    for number, form in enumerate(table.neighbourhood.forms(table.symmetry)):
        start = number * _WAYS_OF_A_FORM
        rows["starts"].append((start,))
        for way, direction in enumerate(form.directions, start):
            rows["turns"].append((way, direction, way + 1))
        rows["finishes"].append((start + len(form.directions), form.name))
    return rows
