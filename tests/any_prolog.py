"""Random programs over all of the Prolog syntax that we read, slips and all.

Most goals use their variables as a careful author would. Now and then a variable is used too
early or again, the goals are shuffled, a fact is repeated, or a space is left out.
"""

from dataclasses import dataclass, field

WORDS = ["n", "e", "s", "'w'", "se"]
SLIP = 0.01


@dataclass
class Helper:
    name: str
    kinds: str
    """For each argument: x a column, y a row, n a small number, w a word."""
    inputs: int
    """How many of the arguments a caller is meant to bind."""


@dataclass
class Written:
    text: str
    recursive: list[str]
    """The relations to table, as name/arity."""


@dataclass
class Writer:
    random: object
    helpers: list[Helper] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    """The kind of each variable of the clause being written, bound or not."""

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def sign(self, *signs):
        sign = self.random.choice(signs)
        return sign if self.chance(0.3) and not sign.isalpha() else f" {sign} "

    # Terms. `bound` is the list of the variables that have a value.

    def new(self, kind, bound):
        used = [name for name, its_kind in self.names.items() if its_kind == kind]
        name = f"{kind.upper()}{len(self.names)}"
        if used and self.chance(3 * SLIP):
            name = self.random.choice(used)
        self.names[name] = kind
        bound.append(name)
        return name

    def constant(self, kind):
        if kind == "w":
            return '"n"' if self.chance(SLIP) else self.random.choice(WORDS)
        return str(self.one_of(0, 1, 1, 2, 2, 3, -1))

    def known(self, kind, bound):
        if self.chance(SLIP):
            return self.new(kind, [])
        names = [name for name in bound if self.names[name] == kind]
        if names and (kind in "xy" or self.chance(0.85)):
            return self.random.choice(names[-3:])
        return self.constant(kind)

    def result(self, kind, bound):
        if self.chance(0.2):
            return self.known(kind, bound)
        return "_" if self.chance(0.1) else self.new(kind, bound)

    def cell(self, bound):
        column, row = self.known("x", bound), self.known("y", bound)
        return self.one_of(f"{column}, {row}", f"[{column}, {row}]")

    def sum(self, bound, depth=0):
        if depth > 1 or self.chance(0.5):
            return self.known("n", bound)
        one, other = self.sum(bound, depth + 1), self.sum(bound, depth + 1)
        return self.one_of(
            f"{one}{self.sign('+', '-', '*')}{other}",
            f"({one}{self.sign('+', '-')}{other})",
            f"{one}{self.sign('//', 'mod', 'rem', 'div')}{self.one_of(2, 3, -2)}",
            f"{self.known('n', bound)}{self.sign('^', '**')}2",
            f"{self.one_of('abs', 'sign', '-', '- ', '+')}({one})",
            f"-({self.known('n', bound)})^2",
            f"- {self.known('n', bound)}",
            f"{self.one_of('min', 'max')}({one}, {other})",
        )

    def items(self, kind, bound):
        items = [self.known(kind, bound) for _ in range(self.random.randint(1, 3))]
        return f"[{', '.join(items)}]"

    # Goals

    def test(self, bound):
        kind = self.one_of("n", "n", "w")
        one, other = self.known(kind, bound), self.known(kind, bound)
        on_numbers = self.sign("=:=", "=\\=", "<", "=<", ">", ">=")
        on_terms = self.sign("=", "\\=", "==", "\\==", "@<", "@=<", "@>", "@>=")
        return self.one_of(
            f"{self.one_of('alive', 'alive', 'dead')}({self.cell(bound)})",
            f"alive({self.cell(bound)})",
            f"{self.sum(bound)}{on_numbers}{self.sum(bound)}",
            f"{one}{on_terms}{other}",
            f"f({one}, {self.known('n', bound)}){on_terms}{self.one_of('f', 'g')}({other}, 1)",
            f"dif({one}, {other})",
            f"memberchk({one}, {self.items(kind, bound)})",
            self.one_of("true", "true", "fail", "yes", f"cell({self.cell(bound)})"),
        )

    def generator(self, bound):
        before, kind = list(bound), self.one_of("n", "n", "w")
        match self.random.randrange(12):
            case 0:
                ends = self.one_of("-1, 1", "0, 2", f"0, {self.known('n', before)}")
                return f"between({ends}, {self.result('n', bound)})"
            case 1:
                return f"member({self.result(kind, bound)}, {self.items(kind, before)})"
            case 2:
                items = self.new("l", [])
                source = self.one_of(f"list({items})", f"{items} = {self.items('n', before)}")
                return f"{source}, member({self.result('n', bound)}, {items})"
            case 3:
                return f"{self.result('n', bound)} is {self.sum(before)}"
            case 4:
                sides = [self.result(kind, bound), self.known(kind, before)]
                return self.sign("=").join(self.random.sample(sides, 2))
            case 5:
                pair, form = (
                    self.new("p", []),
                    self.one_of("{}-{}", "({}, {})", "{}:{}", "f({}, {})"),
                )
                made = form.format(self.known("n", before), self.known("n", before))
                if self.chance(0.1):
                    return f"{pair} = {made}, {self.result('n', bound)} is {pair}"
                form = "[_, {}, {}]" if self.chance(0.1) else form
                taken = form.format(self.result("n", bound), self.result("n", bound))
                return f"{pair} = {made}, {taken} = {pair}"
            case 6:
                return f"number_fact({self.result('n', bound)})"
            case 7:
                return f"way({self.result('w', bound)}, {self.result('n', bound)})"
            case 8:
                return f"neighbour_count({self.cell(before)}, {self.result('n', bound)})"
            case 9:
                here = f"{self.known('x', before)}, {self.known('y', before)}"
                way = self.result("w", bound)
                return f"neighbour({here}, {way}, {self.new('x', bound)}, {self.new('y', bound)})"
            case 10:
                axis = self.one_of("x", "y")
                step = f"sign({self.known('n', before)})"
                return f"{self.new(axis, bound)} is {self.known(axis, before)} + {step}"
        return self.call(bound)

    def call(self, bound):
        if not self.helpers:
            return f"number_fact({self.result('n', bound)})"
        helper, before = self.random.choice(self.helpers), list(bound)
        inputs = helper.inputs - (1 if helper.inputs > 2 and self.chance(0.2) else 0)
        arguments = [
            self.known(kind, before) if position < inputs else self.result(kind, bound)
            for position, kind in enumerate(helper.kinds)
        ]
        return f"{helper.name}({', '.join(arguments)})"

    def choice(self, bound, depth):
        """A disjunction or an if-then-else. Its branches may all bind one variable."""
        result = self.new("n", []) if self.chance(0.6) else None
        branches = []
        for _ in range(self.one_of(1, 2, 2, 2, 3)):
            inside = list(bound)
            condition = self.body(list(bound), depth + 1) + " -> " if self.chance(0.5) else ""
            goals = self.body(inside, depth + 1)
            if result and not self.chance(SLIP):
                goals += f", {result} = {self.known('n', inside)}"
            branches.append(condition + goals)
        bound += [result] if result else []
        return f"( {branches[0]}{''.join(self.sign(';') + b for b in branches[1:])} )"

    def negation(self, bound, depth):
        inside = list(bound)
        goals = self.body(inside, depth + 1)
        return self.one_of(
            f"\\+ ({goals})",
            f"\\+({goals})" if self.chance(0.3) else f"not(({goals}))",
            f"\\+ {self.test(bound)}",
            f"forall(({goals}), {self.goal(inside, depth + 1)})",
        )

    def aggregate(self, bound, depth):
        inside = list(bound)
        source = self.call(inside) if self.chance(0.5) else self.generator(inside)
        goals = [source, self.body(inside, depth + 1)]
        own = [name for name in inside if name not in bound]
        if "n" not in map(self.names.get, own):
            goals.append(f"{self.new('n', own)} is {self.sum(inside)}")
        goal, numbers = f"({', '.join(goals)})", [name for name in own if self.names[name] == "n"]
        number = self.random.choice(numbers) if self.chance(0.95) else self.known("n", inside)
        item = self.one_of(number, number, self.known("w", inside), f"{number}-{number}", "_")
        value = number if self.chance(0.9) else self.sum(inside)
        spec = self.one_of(
            "count", "count", "count", *(f"{fold}({value})" for fold in ("sum", "min", "max"))
        )
        hidden = "".join(f"{name}^" for name in own if self.chance(0.7))
        fold = self.one_of("length", "length", "length", "sum_list", "min_list", "max_list")
        item = item if fold == "length" else value
        items, in_order = self.new("l", []), self.new("l", [])
        measure = self.one_of(f"{fold}({items}", f"sort({items}, {in_order}), {fold}({in_order}")
        start = self.one_of(
            f"aggregate_all({spec}, {goal}",
            f"aggregate_all({spec}, {hidden if self.chance(0.1) else ''}{goal}",
            f"aggregate_all({spec}, {item}, {self.one_of(hidden, '')}{goal}",
            f"aggregate({spec}, {self.one_of('', item + ', ')}{hidden}{goal}",
            f"findall({item}, {goal}, {items}), {measure}",
            f"findall({item}, {hidden if self.chance(0.1) else ''}{goal}, {items}), {measure}",
            f"{self.one_of('bagof', 'setof')}({item}, {hidden}{goal}, {items}), {measure}",
        )
        return f"{start}, {self.result('n', bound)})"

    def goal(self, bound, depth):
        compound = [self.choice, self.negation, self.aggregate, self.aggregate]
        if self.chance([0.45, 0.15, 0][min(depth, 2)]):
            return self.random.choice(compound)(bound, depth)
        return self.one_of(self.test, self.generator, self.generator)(bound)

    def body(self, bound, depth=0, ending=list):
        goals = [self.goal(bound, depth) for _ in range(self.one_of(1, 1, 2) + (depth == 0))]
        goals += ending()
        if self.chance(0.08):
            self.random.shuffle(goals)
        return self.one_of(", ", ", ", ",\n    ", " /* and */ , ").join(goals)

    # Clauses

    def clause(self, helper):
        self.names, bound = {}, []
        head = [self.new(kind, []) for kind in helper.kinds]
        bound += head[: helper.inputs]

        def ending():
            outputs = zip(head[helper.inputs :], helper.kinds[helper.inputs :], strict=True)
            return [f"{name} = {self.known(kind, bound)}" for name, kind in outputs]

        body = self.body(bound, 0, ending)
        return f"{helper.name}({', '.join(head)}) :- {body}."

    def recursion(self):
        """A relation that counts down, goes round a cycle, or moves on in time."""
        self.helpers.append(Helper("again", "xynn", 3))
        step = self.one_of("K > 0, J is K - 1", "J is K - 1, K > 0", "between(1, 2, K), J is K - 1")
        call = "again(A, Y, J, M)"
        return self.one_of(
            f"again(X, Y, K, N) :- {step}, K < 3, A is X + 1, {call}, N is min(M + 1, 3).",
            f"again(X, Y, K, N) :- {step}, K < 3, A is X - 1, \\+ {call}, N = 2.",
            f"again(X, Y, K, N) :- {step}, K < 3, A = X, aggregate_all(count, ({call} ; true), N).",
            f"again(X, Y, K, N) :- {step}, K < 3, A = X, ( {call} -> N = 1 ; N = 0 ).",
            "again(X, Y, K, N) :- again(X, Y, K, M), number_fact(S), N is (M + S) mod 3.",
            "again(X, Y, K, N) :- again(X, Y, K, M), ( again(X, Y, K, _) -> N is 1 - sign(M) ).",
            "again(X, Y, K, N) :- again(X, Y, J, _), J < 2, K is J + 1, "
            "aggregate_all(count, again(X, Y, J, _), N).",
        )


def any_program(random):
    """Its relation out(X, Y, N) shows more of what it does than next_alive can."""
    writer = Writer(random)
    numbers = [writer.constant("n") for _ in range(3)]
    lines = [f"number_fact({number})." for number in numbers]
    lines += [f"way({writer.constant('w')}, {writer.constant('n')})." for _ in range(3)]
    lines += [f"list([{', '.join(numbers)}]).", *["yes."] * random.randint(1, 2)]
    recursive = []
    if writer.chance(0.2):
        lines += ["again(X, Y, 0, 1) :- alive(X, Y).", writer.recursion()]
        recursive.append("again/4")
    for number in range(random.randint(0, 2)):
        kinds = "xy" + "".join(random.choices("nnw", k=random.randint(0, 2)))
        helper = Helper(f"help{number}", kinds, random.randint(2, len(kinds)))
        lines += [writer.clause(helper) for _ in range(random.randint(1, 2))]
        writer.helpers.append(helper)
    lines += [writer.clause(Helper("out", "xyn", 2)) for _ in range(writer.one_of(1, 1, 2))]
    lines.append("next_alive(X, Y) :- out(X, Y, N), N mod 2 =:= 1.")
    if writer.chance(0.05):
        lines.append("next_alive(X, Y) :- X > -1, A is X - 1, next_alive(A, Y), dead(X, Y).")
        recursive.append("next_alive/2")
    if writer.chance(0.3):
        relation = random.choice(["number_fact/1", "way/2", "yes/0", "out/3"])
        relation = next((f"{h.name}/{len(h.kinds)}" for h in writer.helpers[-1:]), relation)
        directive = writer.one_of(
            f":- table {relation}.",
            f":- table({relation}).",
            f":- dynamic {relation}, list/1.",
            f":- discontiguous([{relation}]).",
            ":- dynamic(number_fact/1), assertz(number_fact(4)).",
            ":- dynamic(number_fact/1), dynamic(unused/1).",
            ":- use_module(library(lists)).",
        )
        lines.insert(writer.one_of(0, 0, len(lines)), directive)
    return Written("\n".join(lines) + "\n", recursive)
