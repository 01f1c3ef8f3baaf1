% What every search shares: cells that are alive or not in numbered generations.
% A cell is (Column, Row), as [Column, Row] is in the Datalog. These arrive as facts:
%   cell(Cell)                      Cell is on the board, or on the part of the plane in play
%   inside(Cell)                    Cell is within the bounds of the question
%   step(Direction, Across, Down)   from rules/grids/
%   joined(Outside, Cell)           from rules/boards/, if the board's edges are glued
%
% A question says which cells are open and which are ruled. The rule itself arrives as
% constraints over alive and sees, generated from the truth table of the program in force.

#defined joined/2.

% A step that way from a cell ends at this position.
towards((C,R), Direction, (C+A,R+D)) :- cell((C,R)), step(Direction, A, D).

% Other lies that way from Cell: it is at that position, or beyond a join there.
neighbour(Cell, Direction, Other) :- towards(Cell, Direction, Other), cell(Other).
neighbour(Cell, Direction, Other) :- towards(Cell, Direction, Outside), joined(Outside, Other).

% An open cell is the solver's to choose. Any other is dead unless the question says otherwise.
{ alive(T, Cell) } :- open(T, Cell).

% In generation T, a ruled cell has a live neighbour that way.
sees(T, Cell, Direction) :- ruled(T, Cell), neighbour(Cell, Direction, Other), alive(T, Other).

#show alive/2.
