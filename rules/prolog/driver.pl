% The loop over generations, which every export ends with. It holds no rule.

%! run(+N)            Prints the start and N further generations.
%! run(+Cells, +N)    The same, from these live cells.
run(N) :- start(Generation, Cells, Before), evolve(N, Generation, Cells, Before, print_grid).
run(Cells, N) :- evolve(N, 0, Cells, [], print_grid).

%! run_lists(+N)      Prints each generation as a list of cells, on a line of its own.
run_lists(N) :- start(Generation, Cells, Before), evolve(N, Generation, Cells, Before, print_list).

evolve(N, Generation, Cells, Before, Print) :-
    hand_over(Cells, Before, Candidates),
    call(Print, Generation, Cells),
    (   N > 0
    ->  include(next_alive, Candidates, Next),
        Left is N - 1,
        Later is Generation + 1,
        evolve(Left, Later, Next, Cells, Print)
    ;   true
    ).

%! hand_over(+Cells, +Before, -Candidates)
%  Makes these the facts. Candidates are the cells whose fate is to be asked.
hand_over(Cells, Before, Candidates) :-
    abolish_all_tables,
    replace_facts(alive, Cells),
    replace_facts(was_alive, Before),
    (   plane(Reach, InPlay)
    ->  append(Cells, Before, Life),
        around(Life, 2 * Reach, Near),
        replace_facts(InPlay, Near),
        around(Life, Reach, Candidates)
    ;   findall(Cell, cell(Cell), Candidates)
    ).

replace_facts(Name, Cells) :-
    Any =.. [Name, _],
    retractall(Any),
    forall(member(Cell, Cells), ( Fact =.. [Name, Cell], assertz(Fact) )).

around(Cells, Distance, Near) :-
    High is Distance,
    Low is -High,
    findall([C, R], ( member([C0, R0], Cells),
                      between(Low, High, Across), C is C0 + Across,
                      between(Low, High, Down), R is R0 + Down ), All),
    sort(All, Near).

print_list(_, Cells) :- writeln(Cells).

% A finite board is printed whole; the plane, as far as its live cells reach.
print_grid(Generation, Cells) :-
    length(Cells, Population),
    format("Generation ~d, population ~d~n", [Generation, Population]),
    ( plane(_, _) -> Shown = Cells ; findall(Cell, cell(Cell), Shown) ),
    (   setof(C, R^member([C, R], Shown), [Left|Columns]), last([Left|Columns], Right),
        setof(R, C^member([C, R], Shown), [Top|Rows]), last([Top|Rows], Bottom)
    ->  forall(between(Top, Bottom, Row), print_row(Left, Right, Row, Bottom))
    ;   true
    ),
    nl.

% Each row of hexagons starts half a cell left of the one above.
print_row(Left, Right, Row, Bottom) :-
    ( grid(hex) -> tab(Bottom - Row), Gap = ' ' ; Gap = '' ),
    forall(between(Left, Right, Column), ( symbol([Column, Row], S), write(S), write(Gap) )),
    nl.

symbol(Cell, 'O') :- alive(Cell), !.
symbol(Cell, '.') :- ( plane(_, _) ; cell(Cell) ), !.
symbol(_, ' ').

%! in_range(?N, +Stop)   N is one of 0, 1, ... up to but not including Stop: pyDatalog's range_.
in_range(N, Stop) :- Last is Stop - 1, between(0, Last, N).

%! also_known_as(+Name/Arity-Relation)   Name calls the relation too, unless Name is in use.
also_known_as(Name/Arity-Relation) :-
    length(Arguments, Arity),
    Alias =.. [Name|Arguments],
    Goal =.. [Relation|Arguments],
    ( predicate_property(Alias, visible) -> true ; catch(assertz((Alias :- Goal)), _, true) ).
