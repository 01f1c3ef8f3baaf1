% Hra zivota: the Game of Life in Prolog.
%
% THIS IS A RECONSTRUCTION. The source of Vojtech Brtnik's 2009 program is lost; only its
% documentation survives. The predicate names, the arguments, the unsorted list and the
% cell-by-cell loop follow that documentation. The clause bodies, the printed format and the cells
% of the four ready runs are ours.
%
%     swipl -g "glider(4)" -t halt life.pl
%
% A cell is [Sloupec, Radek]: column and row, from 1. Mrizka is an unsorted list of the live cells.
% Narozeni and Zivot list the neighbour counts for birth and for survival.

%! life(+Sloupce, +Radky, +Mrizka, +PocetGeneraci, +Narozeni, +Zivot)
%  Prints the board, and then each of PocetGeneraci further generations.
life(Sloupce, Radky, Mrizka, 0, _, _) :-
    !,
    tiskni(Sloupce, Radky, Mrizka).
life(Sloupce, Radky, Mrizka, PocetGeneraci, Narozeni, Zivot) :-
    PocetGeneraci > 0,
    tiskni(Sloupce, Radky, Mrizka),
    dalsigenerace(Mrizka, Sloupce, Radky, MrizkaNova, Narozeni, Zivot),
    Zbyva is PocetGeneraci - 1,
    life(Sloupce, Radky, MrizkaNova, Zbyva, Narozeni, Zivot).

%! dalsigenerace(+Mrizka, +Sloupce, +Radky, -MrizkaNova, +Narozeni, +Zivot)
%  MrizkaNova is the generation after Mrizka.
dalsigenerace(Mrizka, Sloupce, Radky, MrizkaNova, Narozeni, Zivot) :-
    dalsigenerace([1, 1], Sloupce, Radky, Mrizka, Mrizka, MrizkaNova, Narozeni, Zivot).

%! dalsigenerace(+Policko, +Sloupce, +Radky, +TestMrizka, +Stara, -Nova, +Narozeni, +Zivot)
%  Nova is Stara with every cell from Policko onwards, row by row, brought up to date.
dalsigenerace([_, Radek], _, Radky, _, Mrizka, Mrizka, _, _) :-
    Radek > Radky,
    !.
dalsigenerace([Sloupec, Radek], Sloupce, Radky, Test, Stara, Nova, Narozeni, Zivot) :-
    Sloupec > Sloupce,
    !,
    DalsiRadek is Radek + 1,
    dalsigenerace([1, DalsiRadek], Sloupce, Radky, Test, Stara, Nova, Narozeni, Zivot).
dalsigenerace([Sloupec, Radek], Sloupce, Radky, Test, Stara, Nova, Narozeni, Zivot) :-
    generacepolicka([Sloupec, Radek], Test, Stara, Mezi, Narozeni, Zivot),
    DalsiSloupec is Sloupec + 1,
    dalsigenerace([DalsiSloupec, Radek], Sloupce, Radky, Test, Mezi, Nova, Narozeni, Zivot).

%! generacepolicka(+Policko, +TestMrizka, +StaraMrizka, -NovaMrizka, +Narozeni, +Zivot)
%  NovaMrizka is StaraMrizka after this cell has met its fate. Neighbours are counted in
%  TestMrizka, the untouched board. The documentation lists only the first four arguments, but
%  the tests that this calls need the two lists.
generacepolicka(Policko, Test, Stara, Nova, Narozeni, Zivot) :-
    (   nezije(Policko, Stara)
    ->  (   testnarozeni(Policko, Test, Narozeni)
        ->  narod(Policko, Stara, Nova)
        ;   testposmrti(Policko, Test, Narozeni),
            umri(Policko, Stara, Nova)
        )
    ;   (   testzivota(Policko, Test, Zivot)
        ->  narod(Policko, Stara, Nova)
        ;   testumreni(Policko, Test, Zivot),
            umri(Policko, Stara, Nova)
        )
    ).

%! vseznamu(+Prvek, +Seznam)       Prvek is in Seznam.
vseznamu(Prvek, Seznam) :- memberchk(Prvek, Seznam).

%! vseznamuneni(+Prvek, +Seznam)   Prvek is not in Seznam.
vseznamuneni(Prvek, Seznam) :- \+ vseznamu(Prvek, Seznam).

% The count is, or is not, in the birth list; it is, or is not, in the survival list.
konfiguracenarozeni(PocetSousedu, Narozeni) :- vseznamu(PocetSousedu, Narozeni).
konfiguraceposmrti(PocetSousedu, Narozeni) :- vseznamuneni(PocetSousedu, Narozeni).
konfiguracezivot(PocetSousedu, Zivot) :- vseznamu(PocetSousedu, Zivot).
konfiguraceumreni(PocetSousedu, Zivot) :- vseznamuneni(PocetSousedu, Zivot).

%! testnarozeni(+Policko, +Mrizka, +Narozeni)   This dead cell is to be born.
testnarozeni(Policko, Mrizka, Narozeni) :-
    pocetsousedu(Policko, Mrizka, Pocet),
    konfiguracenarozeni(Pocet, Narozeni).

%! testposmrti(+Policko, +Mrizka, +Narozeni)    This dead cell is to stay dead.
testposmrti(Policko, Mrizka, Narozeni) :-
    pocetsousedu(Policko, Mrizka, Pocet),
    konfiguraceposmrti(Pocet, Narozeni).

%! testzivota(+Policko, +Mrizka, +Zivot)        This live cell is to survive.
testzivota(Policko, Mrizka, Zivot) :-
    pocetsousedu(Policko, Mrizka, Pocet),
    konfiguracezivot(Pocet, Zivot).

%! testumreni(+Policko, +Mrizka, +Zivot)        This live cell is to die.
testumreni(Policko, Mrizka, Zivot) :-
    pocetsousedu(Policko, Mrizka, Pocet),
    konfiguraceumreni(Pocet, Zivot).

%! umri(+Policko, +Mrizka, -NovaMrizka)         Removes the cell, if it is there.
umri(Policko, Mrizka, Mrizka) :-
    nezije(Policko, Mrizka),
    !.
umri(Policko, Mrizka, Nova) :-
    delete(Mrizka, Policko, Nova).

%! narod(+Policko, +Mrizka, -NovaMrizka)        Adds the cell, unless it is there.
narod(Policko, Mrizka, Mrizka) :-
    zije(Policko, Mrizka),
    !.
narod(Policko, Mrizka, [Policko|Mrizka]).

% The cell is, or is not, alive.
zije(Policko, Mrizka) :- vseznamu(Policko, Mrizka).
nezije(Policko, Mrizka) :- vseznamuneni(Policko, Mrizka).

%! spoctizive(+Seznam, +Mrizka, -Vysledek)      Vysledek of the cells in Seznam are alive.
spoctizive(Seznam, Mrizka, Vysledek) :-
    spoctizive(Seznam, Mrizka, 0, Vysledek).

% The documentation calls this spoctizive/5, but lists these four arguments.
spoctizive([], _, Vysledek, Vysledek).
spoctizive([Policko|Zbytek], Mrizka, Acc, Vysledek) :-
    (   zije(Policko, Mrizka)
    ->  DalsiAcc is Acc + 1
    ;   DalsiAcc = Acc
    ),
    spoctizive(Zbytek, Mrizka, DalsiAcc, Vysledek).

%! pocetsousedu(+Policko, +Mrizka, -PocetSousedu)
%  The cell has so many live neighbours. Nothing off the board is ever in Mrizka, so edges and
%  corners need no special case.
pocetsousedu([S, R], Mrizka, PocetSousedu) :-
    Vlevo is S - 1, Vpravo is S + 1, Nad is R - 1, Pod is R + 1,
    spoctizive([ [Vlevo, Nad], [S, Nad], [Vpravo, Nad],
                 [Vlevo, R],             [Vpravo, R],
                 [Vlevo, Pod], [S, Pod], [Vpravo, Pod] ], Mrizka, PocetSousedu).

%! tiskni(+PocetSloupcu, +PocetRadku, +Mrizka)  Prints the board and an empty line.
tiskni(Sloupce, Radky, Mrizka) :-
    tiskni(1, 1, Sloupce, Radky, Mrizka).

%! tiskni(+Sloupec, +Radek, +PocetSloupcu, +PocetRadku, +Mrizka)   Prints from this cell onwards.
tiskni(_, Radek, _, Radky, _) :-
    Radek > Radky,
    !,
    nl.
tiskni(Sloupec, Radek, Sloupce, Radky, Mrizka) :-
    Sloupec > Sloupce,
    !,
    nl,
    DalsiRadek is Radek + 1,
    tiskni(1, DalsiRadek, Sloupce, Radky, Mrizka).
tiskni(Sloupec, Radek, Sloupce, Radky, Mrizka) :-
    (   zije([Sloupec, Radek], Mrizka)
    ->  write('O')
    ;   write('.')
    ),
    DalsiSloupec is Sloupec + 1,
    tiskni(DalsiSloupec, Radek, Sloupce, Radky, Mrizka).

% The four ready runs, all under B3/S23.
glider(PocetGeneraci) :-
    life(10, 10, [[2,1], [3,2], [1,3], [2,3], [3,3]], PocetGeneraci, [3], [2,3]).

smallexploder(PocetGeneraci) :-
    life(19, 19, [[10,8], [9,9], [10,9], [11,9], [9,10], [11,10], [10,11]],
         PocetGeneraci, [3], [2,3]).

exploder(PocetGeneraci) :-
    life(17, 17, [[7,7], [7,8], [7,9], [7,10], [7,11], [9,7], [9,11],
                  [11,7], [11,8], [11,9], [11,10], [11,11]],
         PocetGeneraci, [3], [2,3]).

row(PocetGeneraci) :-
    life(18, 11, [[5,6], [6,6], [7,6], [8,6], [9,6], [10,6], [11,6], [12,6], [13,6], [14,6]],
         PocetGeneraci, [3], [2,3]).
