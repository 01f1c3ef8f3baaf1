% Faulty: each cell is written back before the next is looked at.
life(Cols, Rows, Cells, N, Birth, Survival) :-
    forall(between(1, Rows, R),
           ( forall(between(1, Cols, C), ( memberchk([C, R], Cells) -> write('* ') ; write('- ') )), nl )),
    nl,
    (   N =:= 0 -> true
    ;   findall([C, R], ( between(1, Rows, R), between(1, Cols, C) ), All),
        foldl(update(Birth, Survival), All, Cells, Next),
        M is N - 1,
        life(Cols, Rows, Next, M, Birth, Survival)
    ).
update(Birth, Survival, [C, R], Old, New) :-
    aggregate_all(count, ( member([A, B], Old), 1 =:= max(abs(A - C), abs(B - R)) ), K),
    (   select([C, R], Old, Others)
    ->  ( memberchk(K, Survival) -> New = Old ; New = Others )
    ;   ( memberchk(K, Birth) -> New = [[C, R]|Old] ; New = Old )
    ).
