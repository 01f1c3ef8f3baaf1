% The built-in relations on a bounded board, written apart from the product's own clauses.
% The test gives board(Columns, Rows), live(X, Y) and the program.

cell(X, Y) :- board(Columns, Rows), from_1_to(Columns, X), from_1_to(Rows, Y).
from_1_to(Last, N) :- between(1, Last, N).
alive(X, Y) :- live(X, Y).
dead(X, Y) :- cell(X, Y), \+ live(X, Y).
compass(n, 0, -1).  compass(ne, 1, -1).  compass(e, 1, 0).  compass(se, 1, 1).
compass(s, 0, 1).  compass(sw, -1, 1).  compass(w, -1, 0).  compass(nw, -1, -1).
neighbour(X, Y, Way, A, B) :- cell(X, Y), compass(Way, I, J), A is X + I, B is Y + J, cell(A, B).
neighbour_count(X, Y, N) :- cell(X, Y), aggregate_all(count, (neighbour(X, Y, _, A, B), live(A, B)), N).

cell([X, Y]) :- cell(X, Y).
alive([X, Y]) :- alive(X, Y).
dead([X, Y]) :- dead(X, Y).
neighbour_count([X, Y], N) :- neighbour_count(X, Y, N).

user:message_hook(_, error, Lines) :- print_message_lines(user_error, '', Lines), halt(1).

show_answers :-
    forall((cell(X, Y), out(X, Y, N)), format("out ~q ~q ~q~n", [X, Y, N])),
    forall((cell(X, Y), once(next_alive(X, Y))), format("next ~q ~q~n", [X, Y])).
