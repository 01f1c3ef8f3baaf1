% Right. As in 2009: it counts from 0, "text" is a list of codes, and the letters are Czech.
life(_, _, _, 0, _, _) :- !.
life(Šířka, Výška, Živé, Počet, Narození, Přežití) :-
    tiskni(Šířka, Výška, Živé),
    findall([X, Y], ( políčko(Šířka, X), políčko(Výška, Y), sousedé([X, Y], Živé, N),
                      ( member([X, Y], Živé) -> member(N, Přežití) ; member(N, Narození) ) ), Další),
    Zbývá is Počet - 1,
    life(Šířka, Výška, Další, Zbývá, Narození, Přežití).
políčko(Délka, I) :- Poslední is Délka - 1, between(0, Poslední, I).
sousedé([X, Y], Živé, N) :-
    findall(x, ( member([A, B], Živé), 1 =:= max(abs(A - X), abs(B - Y)) ), Všichni),
    length(Všichni, N).
tiskni(Šířka, Výška, Živé) :-
    "ťč" = [Živá, Mrtvá],
    forall(políčko(Výška, Y),
           ( forall(políčko(Šířka, X), ( member([X, Y], Živé) -> put(Živá) ; put(Mrtvá) )), nl )),
    nl.
