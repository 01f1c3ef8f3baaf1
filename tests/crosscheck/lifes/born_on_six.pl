% Faulty: divisibility is taken for equality.
next_generation(Width, Height, Cells, Next) :-
    findall(p(X, Y), ( between(1, Height, Y), between(1, Width, X), count(X, Y, Cells, N),
                       ( memberchk(p(X, Y), Cells) -> between(2, 3, N) ; N > 0, N mod 3 =:= 0 ) ), Next).
count(X, Y, Cells, N) :-
    aggregate_all(count, ( member(p(A, B), Cells), 1 =:= max(abs(A - X), abs(B - Y)) ), N).
