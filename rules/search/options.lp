% What any question may ask for as well. Each option is a fact that is given or left out.

#defined symmetry/2. #defined period/1. #defined cornered/0.
#defined min_population/1. #defined max_population/1. #defined smallest/0. #defined densest/0.

% A symmetry gives a cell's image, as a formula for its column and one for its row.
% It holds in generation 0, and in every phase of a pattern that repeats.
symmetric(0).
symmetric(0..P-1) :- period(P).
:- symmetry((A,B,X), (D,E,Y)), symmetric(T), alive(T, (C,R)), not alive(T, (A*C+B*R+X, D*C+E*R+Y)).

% The population is that of generation 0.
:- min_population(N), { alive(0, Cell) } < N.
:- max_population(N), { alive(0, Cell) } > N.
#minimize { 1, Cell : smallest, alive(0, Cell) }.
#minimize { 1, Cell : densest, open(0, Cell), not alive(0, Cell) }.

% One position stands for all the shifts of a pattern: some phase touches the top, some the left.
:- cornered, period(P), not alive(T, (_,1)) : T = 0..P-1.
:- cornered, period(P), not alive(T, (1,_)) : T = 0..P-1.
