% Faulty: it takes a cell to be [Row, Column].
life(Cols, Rows, Cells, N, Birth, Survival) :-
    format("step ~w~n", [N]),
    forall(between(1, Rows, R),
           ( forall(between(1, Cols, C), ( memberchk([R, C], Cells) -> put_char('1') ; put_char('0') )), nl )),
    (   N > 0
    ->  findall([R, C], ( between(1, Rows, R), between(1, Cols, C), lives(R, C, Cells, Birth, Survival) ), Next),
        M is N - 1,
        life(Cols, Rows, Next, M, Birth, Survival)
    ;   true
    ).
lives(R, C, Cells, Birth, Survival) :-
    aggregate_all(count, ( member([A, B], Cells), 1 =:= max(abs(A - R), abs(B - C)) ), K),
    ( memberchk([R, C], Cells) -> memberchk(K, Survival) ; memberchk(K, Birth) ).
