"""Values in place of their names change no answer."""

import pytest

import life_logic as ll

HELPERS = """
+n(1)
+n(2)
twice(X, X) <= n(X)
paired(X, P) <= n(X) & (P == [X, X])
both(P, [X, Y]) <= n(X) & n(Y) & (P == [Y, X])
after(X, Y) <= n(X) & (Z == X + 1) & (Y == Z)
seven(X) <= (Y == 3) & (X == Y + 4)
one(X) <= (X == 1)
next_twice(Y, Y, [Y, X]) <= n(X) & (Y == X + 1)
(over[Y] == sum_(Z, for_each=X)) <= n(X) & (Y == X // 3) & (Z == X * 10)
"""


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("twice(A, B)", [(1, 1), (2, 2)]),
        ("twice(A, 2)", [(2,)]),
        ("twice(1, 2)", []),
        ("paired(A, B)", [(1, (1, 1)), (2, (2, 2))]),
        ("paired(A, [1, 2])", []),
        ("both(A, [1, 2])", [((2, 1),)]),
        ("after(A, B)", [(1, 2), (2, 3)]),
        ("after(A, 3)", [(2,)]),
        ("next_twice(A, B, C)", [(2, 2, (2, 1)), (3, 3, (3, 2))]),
        ("next_twice(A, 3, C)", [(3, (3, 2))]),
        ("(over[A] == B)", [(0, 30)]),
        ("(over[1] == B)", []),
        ("seven(A)", [(7,)]),
        ("one(A)", [(1,)]),
        ("n(A) & ~one(A)", [(2,)]),
    ],
)
def test_each_way_of_asking(question, answers):
    rows = ll.query(ll.load("block"), question, helpers=HELPERS)
    assert sorted(tuple(row.values()) for row in rows) == answers


def test_a_chain_of_equations_does_not_double_at_each_link():
    chain = " & ".join(f"(X{n + 1} == X{n} + X{n})" for n in range(40))
    helpers = f"{HELPERS}large(X0) <= n(X0) & {chain} & (X40 > {2**40})"
    assert list(ll.query(ll.load("block"), "large(A)", helpers=helpers)) == [{"A": 2}]
