"""Random programs in Prolog syntax that SWI-Prolog runs to Datalog's result.

What they count is sorted or has one proof, so Prolog's duplicates never show.
"""

from hypothesis import strategies as st
from strategies import seeds

from life_logic import Program

PRELUDE = """\
offset(DX, DY) :- between(-1, 1, DX), member(DY, [-1, 0, 1]), \\+ (DX = 0, DY = 0).
near(X, Y, A, B) :- offset(DX, DY), A is X + DX, B is Y + DY.
way(1, n).  way(2, e).  way(3, 's').
small(N) :- N =< 2.
bit_at(X, Y, B) :- ( alive(X, Y) -> B = 1 ; B = 0 ).
run(_, _, 0, 0).
run(X, Y, K, N) :- K > 0, J is K - 1, A is X + 1, run(A, Y, J, M), bit_at(X, Y, B), N is M + B.
"""


class Writer:
    """Writes goals about the cell (X, Y), each of which is a test once its numbers are bound."""

    def __init__(self, random):
        self.random, self.count, self.tests = random, 0, ["alive", "alive", "dead"]

    def new(self, letter):
        self.count += 1
        return f"{letter}{self.count}"

    def number(self, x, y, depth):
        """A goal, and the number that it binds."""
        n, a, b, d = (self.new(letter) for letter in "NABD")
        test = self.test(a, b, depth + 2)
        near = f"near({x}, {y}, {a}, {b}), \\+ \\+ {test}"
        forms = [
            f"aggregate_all(count, ({near}), {n})",
            f"aggregate_all(sum({d}), ({near}, {d} is abs({a} - {x}) + 1), {n})",
            f"aggregate_all(max({d}), ({near}, {d} is {b} - {y}), {n})",
            f"findall({a}-{b}, ({near}), {d}), length({d}, {n})",
            f"findall({a}, ({near}), {d}), sort({d}, S{d}), length(S{d}, {n})",
            f"setof({b}, {a}^({near}), {d}), length({d}, {n})",
            f"aggregate_all(count, (cell({a}, {b}), abs({a} - {x}) =< 1, {b} =:= {y}), {n})",
            f"aggregate_all(count, (neighbour([{x}, {y}], _, {a}), alive({a})), {n})",
            f"neighbour_count({x}, {y}, {n})",
            f"bit_at({x}, {y}, {n})",
            f"run({x}, {y}, 2, {n})",
            f"way({n}, {d}), neighbour([{x}, {y}], {d}, {a}), alive({a})",
        ]
        return self.random.choice(forms), n

    def comparison(self, n):
        k = self.random.randint(0, 3)
        sign = self.random.choice(["=:=", "=\\=", "<", "=<", ">", ">="])
        sums = [n, f"({n} - 2) mod 3", f"({n} - 3) // 2", f"max({n}, 1) * 2", f"({n} - 2) rem 2"]
        forms = [f"{self.random.choice(sums)} {sign} {k}", f"member({n}, [{k}, 3])", f"small({n})"]
        return self.random.choice([*forms, f"{n} \\= {k}", f"between(1, {k}, {n})"])

    def test(self, x, y, depth=0):
        kind = self.random.randint(0, 9 if depth < 2 else 1)
        if kind < 2:
            return f"{self.random.choice(self.tests[: 3 if depth > 1 else None])}({x}, {y})"
        if kind < 5:
            goal, n = self.number(x, y, depth)
            return f"({goal}, {self.comparison(n)})"
        a, b = self.new("A"), self.new("B")
        one, two, three = (self.test(x, y, depth + 1) for _ in range(3))
        forms = [
            f"({one} ; {two})",
            f"({one} -> {two} ; {three})",
            f"(\\+ {one}, {two})",
            f"\\+ ({one}, {two})",
            f"forall((near({x}, {y}, {a}, {b}), {a} < {x}), {self.test(a, b, 2)})",
            f"({a} is {x} - 1, {b} = {y}, {self.test(a, b, depth + 1)})",
        ]
        return self.random.choice(forms)


def program_text(random):
    writer, lines = Writer(random), [PRELUDE]
    for number in range(random.randint(0, 2)):
        lines.append(f"p{number}(X, Y) :- {writer.test('X', 'Y', 1)}.")
        writer.tests.append(f"p{number}")
    if random.random() < 0.2:
        lines.append("fed(X, Y) :- alive(X, Y), \\+ (A is X - 1, alive(A, Y)).")
        lines.append("fed(X, Y) :- fed(X, B), Y is B + 1, alive(X, Y).")
        writer.tests.append("fed")
    for _ in range(random.randint(1, 2)):
        lines.append(f"next_alive(X, Y) :- cell(X, Y), {writer.test('X', 'Y')}.")
    return "\n".join(lines)


prolog_programs = st.builds(lambda random: Program(program_text(random), "random.pl"), seeds)
