% Which world inside the bounds becomes exactly the wanted one?
%   steps(N)       after so many generations
%   wanted(Cell)   Cell is alive then
%   close          if it is given, the world must keep within two steps of the wanted cells

#defined wanted/1. #defined close/0.

alive(N, Cell) :- steps(N), wanted(Cell).

% Life can start anywhere inside, and spread by a step in each generation.
open(0, Cell) :- inside(Cell), not close.
open(0, Cell) :- inside(Cell), within(_, Cell).
open(T+1, Cell) :- ruled(T, Cell), steps(N), T+1 < N.

% Wherever it can have spread to, the rule decides. So nothing else is left over at the end.
ruled(T, Cell) :- open(T, Cell).
ruled(T, Cell) :- open(T, Other), neighbour(Cell, _, Other).
ruled(N-1, Cell) :- steps(N), wanted(Cell).

% Cell is within so many steps of a wanted one.
within(0, Cell) :- close, wanted(Cell).
within(Steps+1, Cell) :- within(Steps, Other), neighbour(Other, _, Cell), Steps < 2.

% The cells further off are dead, but under birth on 0 they would not stay so.
ruled(0, Cell) :- close, inside(Cell).
