% Right. A module, on the plane, that relies on its cells being an ordered set.
:- module(ordered_sets, []).
ring((X, Y), Ring) :-
    setof((A, B), I^J^( between(-1, 1, I), between(-1, 1, J), A is X + I, B is Y + J ), Block),
    ord_del_element(Block, (X, Y), Ring).
tick(Set, Next) :-
    maplist(ring, Set, Rings),
    ord_union(Rings, Near),
    include(alive_next(Set), Near, Next).
alive_next(Set, Cell) :-
    ring(Cell, Ring),
    ord_intersection(Ring, Set, Live),
    ( Live = [_, _, _] -> true ; Live = [_, _], ord_memberchk(Cell, Set) ).
