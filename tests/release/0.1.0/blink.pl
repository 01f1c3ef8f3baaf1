% Stands for a life/6 that prints a blinker.
life(_, _, _, _, _, _) :- format("...~nOOO~n...~n~n.O.~n.O.~n.O.~n~n...~nOOO~n...~n").
