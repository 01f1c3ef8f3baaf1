% Faulty: the loop over columns ends with < where it needs =<.
step(Cols, Rows, Cells, Next) :- findall([X, Y], ( upto(1, Cols, X), between(1, Rows, Y), lives(X, Y, Cells) ), Next).
upto(I, Last, J) :- I < Last, ( J = I ; K is I + 1, upto(K, Last, J) ).
lives(X, Y, Cells) :-
    aggregate_all(count, ( member([A, B], Cells), 1 =:= max(abs(A - X), abs(B - Y)) ), N),
    ( N =:= 3 -> true ; N =:= 2, memberchk([X, Y], Cells) ).
