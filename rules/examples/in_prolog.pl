% Life in Prolog's syntax, with a cell as two arguments.
%
% life-logic reads it as Datalog, so it is proved, compiled and searched like any other program.
% SWI-Prolog can run the very same text:  life-logic crosscheck glider --program in_prolog

% The second cell is one of the eight round the first.
adjacent(Column, Row, ToColumn, ToRow) :-
    between(-1, 1, Across),
    between(-1, 1, Down),
    [Across, Down] \= [0, 0],
    ToColumn is Column + Across,
    ToRow is Row + Down.

% N of them are alive.
living_round(Column, Row, N) :-
    aggregate_all(count, (adjacent(Column, Row, C, R), alive(C, R)), N).

% The cell is alive in the next generation.
next_alive(Column, Row) :-
    cell(Column, Row),
    living_round(Column, Row, N),
    ( alive(Column, Row) -> member(N, [2, 3]) ; N =:= 3 ).
