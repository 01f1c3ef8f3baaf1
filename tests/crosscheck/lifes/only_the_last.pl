% Right. It prints only where it ends, as one list of rows.
after(0, Grid) :- !, print(Grid), nl.
after(N, Grid) :- next_grid(Grid, Next), M is N - 1, after(M, Next).
next_grid([First|Rest], Next) :-
    findall(0, member(_, First), Blank),
    append([Blank, First|Rest], [Blank], Rows),
    maplist(padded, Rows, Padded),
    rows(Padded, Next).
padded(Row, [0|Padded]) :- append(Row, [0], Padded).
rows([_, _], []).
rows([A, B, C|Rest], [Row|Rows]) :- row(A, B, C, Row), rows([B, C|Rest], Rows).
row([_, _], _, _, []).
row([A, B, C|Top], [D, E, F|Middle], [G, H, I|Bottom], [V|Vs]) :-
    ( (A + B + C + D + F + G + H + I) \/ E =:= 3 -> V = 1 ; V = 0 ),
    row([B, C|Top], [E, F|Middle], [H, I|Bottom], Vs).
