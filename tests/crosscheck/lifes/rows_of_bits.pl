% Right. A board is rows of 0 and 1.
evolve(Board, New) :-
    findall(Line, ( nth1(Y, Board, Old),
                    findall(V, ( nth1(X, Old, Was), around(Board, X, Y, N), fate(Was, N, V) ), Line) ),
            New).
around(Board, X, Y, N) :-
    aggregate_all(sum(V), ( nth1(J, Board, Line), abs(J - Y) =< 1, nth1(I, Line, V),
                            abs(I - X) =< 1, I/J \= X/Y ), N).
fate(_, 3, 1) :- !.
fate(1, 2, 1) :- !.
fate(_, _, 0).
