"""A file in Prolog's syntax means what SWI-Prolog makes of it, or is refused."""

import json
from pathlib import Path

import pytest
from any_prolog import any_program
from forked_swipl import output_of, with_forked_swipl
from hypothesis import assume, given, settings
from strategies import seeds

import life_logic as ll
from life_logic.exports.prolog import quoted
from life_logic.language.syntax.prolog_reader import _PLAIN_LIBRARIES, is_reserved
from life_logic.language.syntax.prolog_terms import PrologText, term_in

needs_swipl = pytest.mark.needs("swipl")
WORLD = (Path(__file__).parent / "world.pl").read_text()
SURVIVES = "next_alive(C) :- alive(C), neighbour_count(C, 2).\n"
BORN = "next_alive(C) :- neighbour_count(C, 3).\n"


def printed_by_swipl(text, goal):
    return output_of(f":- encoding(utf8).\n{text}", goal).splitlines()


@with_forked_swipl
@needs_swipl
@given(seeds)
def test_any_program_is_refused_or_has_swi_prologs_answers(random):
    written = any_program(random)
    cells = {(x, y) for x in (1, 2, 3) for y in (1, 2, 3) if random.random() < 0.5}
    world = ll.World(ll.Board("bounded", 3, 3), ll.parse_rule("B3/S23"), cells)
    try:
        program = ll.Program(written.text)
        answers = ll.query(world, "cell(X, Y), out(X, Y, N)", program=program)
        after = ll.advance(world, program=program, engine="datalog")
    except (ll.TextError, ll.LimitError) as refusal:
        assert "#" not in str(refusal)
        assume(False)  # only a program that is read counts as an example
    ours = {"out {X} {Y} {N}".format(**answer) for answer in answers}
    ours |= {f"next {x} {y}" for x, y in after.cells}
    facts = ":- dynamic live/2.\nboard(3, 3).\n" + "".join(f"live{cell}.\n" for cell in cells)
    tables = "".join(f":- table {relation}.\n" for relation in written.recursive)
    theirs = printed_by_swipl(WORLD + facts + tables + written.text, "show_answers")
    assert ours == set(theirs), written.text
    assert ll.crosscheck(world, 1, program=program).verdict == "agrees"  # in the sandbox too


LEAVES = ["a", "X", "_", "1", "-1", "'b c'", "'it''s'", '"s"', "[]", "mod", "table", "'is'", "é"]
INFIXES = ["+", "-", "*", "//", "/", "mod", "xor", "**", "^", ":", ",", ";", "|", "->", ":-"]
INFIXES += ["=", "\\=", "==", "=:=", "=<", ">=", "@<", "is"]
JUNK = [" ", "\n", "/*", "*/", "/**/", "% c\n", ".", "(", ")", "'", '"', "-", "\\", "0", "\xa0"]


def any_term(random, depth):
    if depth == 0 or random.random() < 0.2:
        return random.choice(LEAVES)
    one, other = any_term(random, depth - 1), any_term(random, depth - 1)
    left, right = random.choices(["", "", " "], k=2)
    prefix = random.choice(["-", "+", "\\+"])
    forms = [f"{one}{left}{random.choice(INFIXES)}{right}{other}"] * 4
    return random.choice([*forms, prefix + left + one, f"({one})", f"f({one})", f"[{one}]"])


def as_a_tree(node):
    """In the form that the test's Prolog gives a term."""
    parts = ",".join(map(as_a_tree, node.arguments))
    match node.kind:
        case "variable":
            return "variable"
        case "number":
            return node.name
        case "list":
            return f"list([{parts}])"
    return f"{node.kind}({quoted(node.name)},[{parts}])"


SAME_TREES = """
tree(V, variable) :- var(V), !.
tree(N, N) :- number(N), !.
tree(L, list(Trees)) :- is_list(L), !, maplist(tree, L, Trees).
tree(S, string(A, [])) :- string(S), !, atom_string(A, S).
tree(A, atom(A, [])) :- atom(A), !.
tree(T, compound(Name, Trees)) :- T =.. [Name|Parts], maplist(tree, Parts, Trees).
is_read_as(Text, Tree) :- open_string(Text, In), read(In, T), read(In, end_of_file), tree(T, Tree).
misread(Text) :- case(Text, Tree), \\+ catch(is_read_as(Text, Tree), _, fail).
show_misread :- forall(misread(Text), writeln(Text)).
"""


@needs_swipl
@settings(max_examples=4)
@given(seeds)
def test_a_text_that_we_can_read_is_the_same_term_in_swi_prolog(random):
    cases = []
    while len(cases) < 1000:
        text = any_term(random, 3)
        for junk in random.choices(JUNK, k=random.randint(0, 2)):
            at = random.randint(0, len(text))
            text = text[:at] + junk + text[at:]
        prolog = PrologText(text := text + random.choice([".", " ."]), "text")
        try:
            [(start, end, _)] = prolog.sentences()
            node = term_in(prolog, start, end)
        except (ValueError, ll.TextError):
            continue
        if prolog.code[end:].startswith(".") and all(part.name != "|" for part in node.walk()):
            cases.append(f"case({quoted(text)}, {as_a_tree(node)}).\n")
    assert printed_by_swipl(SAME_TREES + "".join(cases), "show_misread") == []


@needs_swipl
def test_no_clause_is_read_for_a_predicate_that_swi_prolog_protects():
    goal = (
        "forall((predicate_property(system:G, iso), functor(G, N, A)), format('~w ~w~n', [N, A]))"
    )
    protected = [line.split() for line in printed_by_swipl("", goal)]
    named = [(name, int(arity)) for name, arity in protected if name.isidentifier()]
    assert ("number", 1) in named and [one for one in named if not is_reserved(*one)] == []


COUNTING = """{facts}
n(X, Y, N) :- aggregate_all(count, {which}({offsets}, A is X + I, B is Y + J, alive(A, B)), N).
next_alive(X, Y) :- cell(X, Y), n(X, Y, N), ( N = 3 ; N = 2, alive(X, Y) ).
"""
NINE = "between(-1, 1, I), between(-1, 1, J)"
EIGHT = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
OVERLAPPING = f"d(I, J) :- {NINE}, I \\= 0.\nd(I, J) :- {NINE}, J \\= 0."


@with_forked_swipl
@pytest.mark.parametrize(
    ("offsets", "facts", "which", "verdict"),
    [
        (rf"{NINE}, ( I \= 0 ; J \= 0 )", "", "", "different"),
        (rf"{NINE}, ( I \= 0 -> true ; J \= 0 )", "", "", "equal"),
        (rf"{NINE}, ( I \= 0 ; I = 0, J \= 0 )", "", "", "equal"),
        (rf"{NINE}, ( ( I \= 0 ; J \= 0 ) -> true )", "", "", "equal"),
        (rf"{NINE}, ( I \= 0 ; J \= 0 )", "", "A-B, ", "equal"),
        (f"member((I, J), {[*EIGHT, (1, 1)]})", "", "", "different"),
        ("all(L), member((I, J), L)", f"all({[*EIGHT, (1, 1)]}).", "", "different"),
        ("d(I, J)", " ".join(f"d{pair}." for pair in [*EIGHT, (1, 1)]), "", "different"),
        ("d(I, J)", OVERLAPPING, "", "different"),
        ("d(I, J)", f":- table d/2.\n{OVERLAPPING}", "", "equal"),
        ("d(I, J)", f"d(I, J) :- member((I, J), {EIGHT}), between(1, 2, _).", "", "different"),
    ],
)
@needs_swipl
def test_a_solution_counts_once_for_each_proof(offsets, facts, which, verdict):
    program = ll.Program(COUNTING.format(offsets=offsets, facts=facts, which=which), "mine.pl")
    assert ll.compare(program, "Life").verdict == verdict
    assert ll.crosscheck(ll.soup(0.4, (5, 5)), 2, program=program).verdict == "agrees"


def test_every_engine_counts_a_repeated_solution(cli):
    Path("twice.pl").write_text(COUNTING.format(offsets="d(I, J)", facts=OVERLAPPING, which=""))
    Path("pair.rle").write_text("2o!")
    for engine in "datalog", "compiled", "hashlife":
        words = "run", "pair.rle", "-n", 1, "--last", "--format", "json", "--engine", engine
        cells = json.loads(cli(*words, "--program", "twice.pl").stdout)["cells"]
        assert cells == [[0, -1], [1, -1], [0, 1], [1, 1]]  # one side, and one corner twice
    proof = cli("explain", "pair.rle", "0,1", "--program", "twice.pl").stdout
    assert proof.count("yes: d(1, -1)") == 2 and "Proof" not in proof
    assert not cli("rules", "check", "twice.pl").stderr


def test_a_question_counts_each_proof_too():
    question = "aggregate_all(count, (alive(_, _) ; alive(_, _)), N)"
    assert ll.query(ll.load("blinker"), question) == [{"N": 6}]


@with_forked_swipl
@pytest.mark.parametrize(
    "text",
    [
        "low(0, 2).\nnext_alive(C) :- neighbour_count(C, N), member(N, [2, 3]),\n"
        "    ( dead(C), S = 0 ; alive(C), S = 1 ), \\+ low(S, N).",
        "next_alive(C) :- neighbour_count(C, N), N < 4, ( alive(C) -> Least = 2 ; Least = 3 ),\n"
        "    forall(between(1, Least, K), K =< N).",
        f"{SURVIVES}next_alive(C) :- neighbour_count(C, N), N =:= -(3)^2 - 6.",
        f'k(2, "stay"). k(3, "come").\n{BORN}'
        'next_alive(C) :- alive(C), neighbour_count(C, N), k(N, "stay").',
        f"/* one /* two */ next_alive(C) :- dead(C). */\n{SURVIVES}{BORN}",
        f":- dynamic alive/1, unused/2.\n:- use_module(library(lists)).\n{SURVIVES}{BORN}",
        f":- table two/1 as incremental.\ntwo(2). two(2).\n{SURVIVES}{BORN}",
        f"{SURVIVES}{BORN}next_alive(X, Y) :- dead(X, Y), fail.\n"
        "next_alive(C) :- C = [X, Y], next_alive(X, Y).",
        f"{SURVIVES}succ(2, 3).\nnext_alive(C) :- succ(2, N), neighbour_count(C, N).",
        f"{SURVIVES}{BORN}next_alive(X, Y) :- next_alive([X, Y]).",
    ],
)
def test_a_right_program_is_equal(text):
    assert ll.compare(ll.Program(text), "Life").verdict == "equal"


def test_a_goal_that_calls_itself_may_look_beyond_the_edge():
    program = ll.Program(
        "next_alive(X, Y) :- X =:= 0, alive(1, Y).\nnext_alive(X, Y) :- X =:= 2, next_alive(0, Y)."
    )
    world = ll.World(ll.Board("bounded", 3, 1), ll.parse_rule("Life"), {(1, 1)})
    assert ll.advance(world, program=program).cells == {(2, 1)}


COUNT = "neighbour_count(C, N)"
AROUND = "(neighbour(C, _, O), alive(O))"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"next_alive(C) :- N == 3, {COUNT}.", "== only tests"),
        (f"next_alive(C) :- N =:= 3, {COUNT}.", "would throw an error"),
        (f"next_alive(C) :- 3 is N, {COUNT}.", "would throw an error"),
        (f"ok(N) :- N == 3.\nnext_alive(C) :- ok(N), {COUNT}.", "in line 2, == only tests"),
        (f"ok(N) :- memberchk(N, [3, 2]).\nnext_alive(C) :- ok(N), {COUNT}.", "first match"),
        (f"ok(N) :- ( member(N, [3, 2]) -> true ).\nnext_alive(C) :- ok(N), {COUNT}.", "first"),
        (
            "top(C, N) :- aggregate_all(max(K), neighbour_count(C, K), N).\n"
            "next_alive(C) :- cell(C), top(O, N), N = 3, O = C.",
            "all its values together",
        ),
        ('next_alive(C) :- neighbour(C, "n", O), alive(O).', "never equals the atom n"),
        ('way("n").\nnext_alive(C) :- way(D), neighbour(C, D, O), alive(O).', "is a string"),
        (f"next_alive(C) :- {COUNT}, M is N - 4, M=:=-1.", "run of signs"),
        (f"next_alive(C) :- {COUNT}, -6 is 2*-3, N = 3.", "run of signs"),
        (f"next_alive(C) :- {COUNT}, N is 2**1**1.", "brackets round each power"),
        (f"next_alive(C) :- findall(O, O^{AROUND}, L), length(L, 3).", "findall knows no ^"),
        (f"number(3).\nnext_alive(C) :- number(N), {COUNT}.", "number/1 is built in"),
        ("next_alive(X, Y) :- neighbour_count(X, Y, 3).", "in Prolog those are two relations"),
        (f"next_alive(C) :- dif(N, 4), {COUNT}, N = 3.", "dif cannot wait"),
        ("term_expansion(a, b).", "built in"),
        (f":- dynamic(k/1), assertz(k(4)).\nk(3).\nnext_alive(C) :- k(N), {COUNT}.", "runs a goal"),
        (":- dynamic k/1, assertz(k(4)).", "not a relation's name"),
        (":- use_module(library(func)).", "not known here"),
        ("k('\\a').", "is an escape"),
        (f"next_alive(C) :- P = 4-1, N is P, {COUNT}.", "not a number"),
        (f"next_alive(C) :- [_, N, _] = 3-1, {COUNT}.", "a term made with -"),
        (f"next_alive(C) :- {COUNT}, \\+(N < 3, N > 3).", "Put a space"),
        (f"next_alive(C) :- {COUNT}, ( N = 3 | N = 2 ).", "Write ; for"),
        (f"next_alive(C) :- findall(O, {AROUND}, _), length(_, 3).", "builds a list"),
        (f"next_alive(C) :- aggregate_all(max(K), ({AROUND}, K = 1), 1).", "would accept it"),
        (f"next_alive(C) :- aggregate_all(max(N + 1), {COUNT}, M), M = 4.", "a new variable"),
        (
            f"n(C, N) :- findall(O, {AROUND}, L), length(L, N).\n"
            f"next_alive(C) :- {COUNT}, M is N - 1, n(C, M).",
            "M can be negative",
        ),
        (
            "at(C, 0) :- alive(C).\nat(C, U) :- at(C, T), T < 1, U is T + 1, \\+ at(C, T).\n"
            "next_alive(C) :- at(C, 1).",
            "one time after another",
        ),
    ],
)
def test_what_prolog_would_run_otherwise_is_refused(cli, text, words):
    Path("mine.pl").write_text(SURVIVES + text)
    assert words in cli("compare", "mine.pl", "B3/S23", status=2).stderr
    assert words in cli("crosscheck", "glider", "--program", "mine.pl", status=2).stderr


def test_counting_proofs_has_a_limit():
    doubling = [f"p{k + 1}(C) :- p{k}(C), p{k}(C)." for k in range(12)]
    text = "p0(C) :- alive(C) ; dead(C).\nnext_alive(C) :- aggregate_all(count, p12(C), 1).\n"
    with pytest.raises(ll.TextError, match="more than 1,000 choices"):
        ll.Program(text + "\n".join(doubling))


BY_PAIRS = "next_alive(X, Y) :- neighbour_count(X, Y, N), ( N = 3 ; N = 2, alive(X, Y) ).\n"


@with_forked_swipl
@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (f"alive(5, 5). alive(5, 6).\n{BY_PAIRS}", "Life"),
        (f"alive(X, Y) :- member(X-Y, [5-5, 5-6]) ; X = 1, Y = 1.\n{BY_PAIRS}", "Life"),
        (f"start(5). alive(5, Y) :- start(Y).\n{BY_PAIRS}", "Life"),
        (f":- dynamic alive/1.\nalive([5, 5]).\n{SURVIVES}{BORN}", "Life"),
        (
            "+alive(5, 5)\nnext_alive(X, Y) <= neighbour_count(X, Y, 3)\n"
            "next_alive(X, Y) <= alive(X, Y) & neighbour_count(X, Y, 2)",
            "Life",
        ),
        (
            "state(5, 5, 1). state(5, 6, 2).\nnext_state(X, Y, 2) :- state(X, Y, 1).\n"
            "next_state(X, Y, 1) :- state(X, Y, 0), neighbour_count(X, Y, 2).",
            "B2/S/C3",
        ),
    ],
)
def test_a_sample_start_is_set_aside_with_a_notice(cli, text, rule):
    Path("mine.txt").write_text(text)
    for words in ("compare", "mine.txt", rule), ("run", "blinker", "--program", "mine.txt"):
        assert cli(*words).stderr.count("sample start") == 1
    assert "sample start" in cli("compare", "mine.txt", rule, "--format", "json").stderr


@with_forked_swipl
@pytest.mark.parametrize(
    "table",
    [
        "alive(0, 3). alive(1, 2). alive(1, 3).\nlives(S, N) :- N >= S, alive(S, N).",
        "alive(S, N) :- N =:= 3 ; S + N =:= 3.\nlives(S, N) :- S < 2, N < 9, alive(S, N).",
        "alive(W, N) :- N =:= 3 ; W == on, N =:= 2.\n"
        "lives(S, N) :- member(S-W, [0-off, 1-on]), alive(W, N).",
    ],
)
def test_a_table_that_is_called_alive_is_no_sample(cli, table):
    goal = "next_alive(C) :- state(C, S), neighbour_count(C, N), lives(S, N)."
    Path("table.pl").write_text(f"{table}\n{goal}")
    assert not cli("compare", "table.pl", "Life").stderr


@needs_swipl
def test_each_library_that_may_be_named_leaves_a_right_program_right():
    imports = [f":- use_module(library({name}))." for name in _PLAIN_LIBRARIES.pattern.split("|")]
    text = "\n".join([*imports, f"next_alive(C) :- {COUNT}, dif(N, 2), N = 3.", SURVIVES])
    assert "SWI-Prolog confirmed" in str(ll.compare(ll.Program(text), "Life"))


@needs_swipl
def test_swi_prolog_confirms_a_verdict_on_the_text_itself(cli, monkeypatch):
    assert "SWI-Prolog confirmed it on" in cli("compare", "in_prolog", "Life").stdout
    monkeypatch.setattr("life_logic.language.check.check.counting_proofs", lambda relations: None)
    text = COUNTING.format(offsets="d(I, J)", facts=f"% Misread.\n{OVERLAPPING}", which="")
    Path("twice.pl").write_text(text)
    assert "read twice.pl differently" in cli("compare", "twice.pl", "Life", status=2).stderr


@needs_swipl
@pytest.mark.parametrize(
    "more",
    [
        ":- open(made, write, _).",
        "next_alive(_, _) :- open(made, write, _).",
        "next_alive(_, _) :- aggregate_all(count, S, S^open(made, write, S), _).",
        "p :- 1=-1.",
    ],
)
def test_swi_prolog_runs_nothing_else_even_if_our_reader_missed_it(cli, monkeypatch, more):
    def with_more(program):
        return f"{program.text}\n{more}\n"

    monkeypatch.setattr("life_logic.exports.own_text._without_declarations", with_more)
    said = cli("crosscheck", "blinker", "--program", "in_prolog", status=2).stderr
    assert "could not run" in said and not Path("made").exists()


@needs_swipl
def test_a_verdict_for_a_huge_board_is_confirmed_too(cli):
    printed = cli("compare", "in_prolog", "Life", "--size", "30000x30000").stdout
    assert "SWI-Prolog confirmed" in printed
