"""Random sound programs, with negation, aggregates, arithmetic, coordinates and recursion."""

from hypothesis import strategies as st
from strategies import seeds

from life_logic import Program, TextError

GIVEN = {
    "alive": "c",
    "dead": "c",
    "cell": "c",
    "neighbour_count": "cn",
    "birth_config": "n",
    "survival_config": "n",
}
DIRECTIONS = ['"n"', '"ne"', '"e"', '"se"', '"s"', '"w"']


class Body:
    """A clause's body in the making. Sorts are c (cell), d (direction) and n (number)."""

    def __init__(self, random, relations, wild):
        self.random, self.relations, self.wild = random, relations, wild
        self.bound, self.goals, self.steps = {"c": [], "d": [], "n": []}, [], 0
        if random.random() < 0.5:
            self.step(self.new("c"))
        else:
            self.call(random.choice([r for r in relations if relations[r][:1] == "c"]))
        for _ in range(random.randint(1, 3)):
            random.choice(
                [self.call, self.call, self.step, self.negation, self.test, self.oddity]
            )()

    def new(self, sort):
        self.bound[sort].append(f"{sort.upper()}{len(self.bound[sort])}")
        return self.bound[sort][-1]

    def known(self, sort):
        constants = {"c": [], "d": DIRECTIONS, "n": "0123"}[sort]
        use_constant = constants and (not self.bound[sort] or self.random.random() < 0.4)
        return self.random.choice(constants if use_constant else self.bound[sort])

    def any(self, sort):
        return self.new(sort) if self.random.random() < 0.6 else self.known(sort)

    def step(self, start=None):
        if (steps := self.steps + 1) <= 2:
            self.steps = steps
            start = start or (self.known("c") if self.wild else "C0")
            if self.random.random() < self.random.by_coordinates:
                self.offset(start)
                return
            ends = [start, self.new("c") if self.random.random() < 0.9 else self.known("c")]
            one, other = ends[:: -1 if self.random.random() < 0.15 else 1]
            self.goals.append(f"neighbour({one}, {self.any('d')}, {other})")

    def offset(self, start):
        """A step by arithmetic."""
        x, y, a, b = (f"{letter}{self.steps}" for letter in "XYAB")
        self.goals += [f"cell({start})", f"({start} == [{x}, {y}])"]
        if self.random.random() < 0.3:
            self.goals += [f"alive({a}, {b})", f"({a} <= {x} + 1)", f"({x} - {a} < 2)"]
            self.goals += [f"({b} - {y} in [0, 1])", f"({b} >= {y})"]
        else:
            across = self.new("n")
            self.goals += [f"({across} in [-1, 0, 1])", f"({a} == {x} + {across})"]
            self.goals.append(f"({b} == {y} - {self.random.choice([across, 0, 1, 1, 2])})")
        self.goals.append(f"({self.new('c')} == [{a}, {b}])")
        if self.random.random() < 0.3:
            fools = [f"{x} == {y}", f"{x} % 2 == 0", f"{x} + {x} > {a}", f"{a} != 2"]
            self.goals.append(f"({self.random.choice([f'{a} < {x}', f'{b} != {y}', *fools])})")

    def call(self, name=None):
        name = name or self.random.choice(list(self.relations))
        sorts = self.relations[name]
        first = [self.known("c") if self.bound["c"] else self.new("c")] if sorts[:1] == "c" else []
        if first and not self.wild and sorts != "c":
            first = ["C0"]
        arguments = first + [self.any(sort) for sort in sorts[len(first) :]]
        if name.startswith("total"):
            self.goals.append(f"({name}[{arguments[0]}] == {arguments[1]})")
        else:
            self.goals.append(f"{name}({', '.join(arguments)})")

    def negation(self):
        name = self.random.choice([name for name in self.relations if not name.startswith("total")])
        self.goals.append(f"~{name}({', '.join(map(self.known, self.relations[name]))})")

    def test(self):
        sort = self.random.choice("cddnnn")
        operator = self.random.choice(["==", "!="] + ["<", ">=", "<="] * (sort != "c"))
        self.goals.append(f"({self.known(sort)} {operator} {self.known(sort)})")

    def oddity(self):
        a, b, cell = self.known("n"), self.known("n"), self.known("c")
        forms = [
            lambda: (
                f"({self.new('n')} == ({a} - {b}) {self.random.choice(['% 3', '// 2', '* -1'])})"
            ),
            lambda: f"({a} + 1 == {self.new('n')})",
            lambda: f"({self.any('n')} in range_(3))",
            lambda: f"({a} not in [1, {b} + 1])",
            lambda: f'({self.any("d")} in ["n", "e"])',
            lambda: f"neighbour_count(C0, {a} + 1)",
        ]
        if self.wild:
            forms += [
                lambda: f"was_alive({cell})",
                lambda: f"({cell} == [{self.any('n')}, {self.any('n')}])",
                lambda: f"alive([{a} + 1, {self.any('n')}])",
            ]
        self.goals.append(self.random.choice(forms)())

    def __str__(self):
        return " & ".join(self.goals)


def recursion(random, relations, wild, name):
    """The clauses of a recursive relation of a cell and a number."""
    base, more = Body(random, relations, wild), Body(random, relations, wild)
    test = random.choice(["alive(O)", "dead(O)", "~alive(O)"])
    forms = [
        [f"{name}(C0, M) <= {name}(C0, N) & (N < 3) & (M == N + 1) & {more}"],
        [f"{name}(C0, N + 1) <= {name}(O, N) & (N < 2) & neighbour(C0, D, O) & {test}"],
        [f'{name}(C0, N) <= {name}(O, N) & neighbour(C0, "e", O) & {test}'],
        [
            f"{name}(C0, T + 1) <= (T in range_(2)) & {more} & ~{name}(C0, T)",
        ],
        [
            f'(of_{name}[C, T] == len_(D)) <= {name}(O, T) & neighbour(C, D, O) & (D < "o")',
            f"{name}(C, T + 1) <= (of_{name}[C, T] < 3) & (T < {random.randint(1, 2)})",
        ],
    ]
    return [f"{name}(C0, 0) <= {base}", *random.choice(forms)]


def program_text(random):
    relations, lines, wild = dict(GIVEN), [], random.random() < 0.35
    random.by_coordinates = random.choice([0, 0, 0.5, 1])
    if random.random() < 0.3:
        lines += recursion(random, relations, wild, "again")
        relations["again"] = "cn"
    for number in range(random.randint(0, 3)):
        body = Body(random, relations, wild)
        if random.random() < 0.35:
            counted = [v for sort in "cdn" for v in body.bound[sort] if v != "C0"]
            if counted:
                value = random.choice(counted)
                forms = [f"len_({value})"]
                if value[0] == "N":
                    forms += [f"{kind}({value}, order_by={value})" for kind in ("min_", "max_")]
                    forms += [f"sum_({value}, for_each={random.choice(counted)})"]
                lines.append(f"(total{number}[C0] == {random.choice(forms)}) <= {body}")
                relations[f"total{number}"] = "cn"
        else:
            sorts = random.choice(["c", "c", "cd", "cn", "cc", *[""] * wild])
            for each in [body, *[Body(random, relations, wild)] * random.randint(0, 1)]:
                arguments = ["C0", *map(each.known, sorts[1:])][: len(sorts)]
                lines.append(f"p{number}({', '.join(arguments)}) <= {each}")
            relations[f"p{number}"] = sorts
    own = [name for name in relations if name not in GIVEN]
    for _ in range(random.randint(1, 2)):
        body = Body(random, relations, wild)
        if own:
            body.call(own[-1])
        lines.append(f"next_alive(C0) <= {body}")
    return "\n".join(lines)


def accepted(random):
    """A program. The few texts that fall into one of the refused traps are drawn again."""
    while True:
        try:
            return Program(program_text(random), "random.dl")
        except TextError:
            continue


programs = st.builds(accepted, seeds)
