% Right. It prints each generation as a list, and ends by failing.
run(Cols, Rows, Live, Steps) :-
    Steps > 0,
    findall(C/R, ( between(1, Cols, C), between(1, Rows, R), next(C/R, Live) ), Next),
    format("~d to go: ~w~n", [Steps, Next]),
    Left is Steps - 1,
    run(Cols, Rows, Next, Left).
next(Cell, Live) :- include(touches(Cell), Live, Some), length(Some, N), rule(N, Cell, Live).
touches(C/R, A/B) :- C/R \= A/B, abs(C - A) < 2, abs(R - B) < 2.
rule(3, _, _).
rule(2, Cell, Live) :- memberchk(Cell, Live).
