% Does any world at all come to look like the wanted one inside the bounds, whatever lies outside?
% If none does, every world that holds this picture is a Garden of Eden.
%   steps(N)       after so many generations
%   wanted(Cell)   Cell is alive then

#defined wanted/1.

alive(N, Cell) :- steps(N), wanted(Cell).

% The rule decides the cells inside, and before that the cells that they depend on.
ruled(N-1, Cell) :- steps(N), inside(Cell).
ruled(T-1, Cell) :- open(T, Cell), T > 0.

% A ruled cell depends on itself and its neighbours. No other cell matters.
open(T, Cell) :- ruled(T, Cell).
open(T, Other) :- ruled(T, Cell), neighbour(Cell, _, Other).
