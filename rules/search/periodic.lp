% Which pattern comes back, moved by a shift, after exactly its period?
% A still life has period 1, and only a spaceship has a shift other than (0,0).
%   period(P)   shift(Across, Down)

% Generations 0 to P-1 stay inside. Generation P is generation 0, moved.
open(0..P-1, Cell) :- period(P), inside(Cell).
alive(P, (C+A,R+D)) :- period(P), shift(A, D), alive(0, (C,R)).

% The rule also holds in the empty plane around, so nothing may be born there.
ruled(0..P-1, Cell) :- period(P), cell(Cell).
:- alive(_, Cell), not cell(Cell).

% The pattern is not empty.
:- not alive(0, _).

% It would have a shorter period if it were back in generation T, having moved by (A,D).
sooner(P/K, A/K, D/K) :- period(P), shift(A, D), K = 2..P, P\K = 0, A\K = 0, D\K = 0.
differs(T) :- sooner(T, A, D), alive(0, (C,R)), not alive(T, (C+A,R+D)).
differs(T) :- sooner(T, A, D), alive(T, (C,R)), not alive(0, (C-A,R-D)).
:- sooner(T, _, _), not differs(T).
