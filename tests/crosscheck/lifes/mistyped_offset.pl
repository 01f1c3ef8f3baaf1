% Faulty: one offset was pasted and not changed.
offset(-1, -1). offset(0, -1). offset(1, -1). offset(-1, 0).
offset(1, 0).   offset(-1, 1). offset(0, 1).  offset(-1, 1).
step(Grid, Next) :-
    findall(Row, ( nth0(Y, Grid, Old), findall(V, ( nth0(X, Old, Was), new(Grid, X, Y, Was, V) ), Row) ), Next).
new(Grid, X, Y, Was, V) :-
    aggregate_all(count, ( offset(I, J), A is X + I, B is Y + J, A >= 0, B >= 0,
                           nth0(B, Grid, Row), nth0(A, Row, 1) ), N),
    ( ( N = 3 ; N = 2, Was = 1 ) -> V = 1 ; V = 0 ).
