% Right. The board is in the database, and the file is a script that plays a blinker and halts.
:- dynamic on/2.
:- initialization(main).
main :- play(5, 5, [cell(2,3), cell(3,3), cell(4,3)], 2), halt.

play(Width, Height, Start, Generations) :-
    retractall(on(_, _)),
    forall(member(cell(X, Y), Start), assertz(on(X, Y))),
    forall(between(0, Generations, G), ( draw(G, Width, Height), renew(Width, Height) )).
renew(W, H) :-
    findall(on(X, Y), ( between(1, W, X), between(1, H, Y), lives(X, Y) ), Facts),
    retractall(on(_, _)),
    maplist(assertz, Facts).
lives(X, Y) :-
    aggregate_all(count, ( on(A, B), abs(A - X) =< 1, abs(B - Y) =< 1 ), N),
    ( N =:= 3 -> true ; N =:= 4, on(X, Y) ).
draw(G, W, H) :-
    Wide is 2 * W + 2,
    format("Generation ~d~n+~`-t~*|+~n", [G, Wide]),
    forall(between(1, H, Y),
           ( write('| '), forall(between(1, W, X), ( on(X, Y) -> write('# ') ; write('  ') )), write('|\n') )),
    format("+~`-t~*|+~n", [Wide]).
