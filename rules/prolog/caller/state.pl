% The program's state: its dynamic facts, tables and global variables. Each start gets it afresh.

:- module(life_logic_state, [save_state/0, restore_state/0, restore_all_but_settings/0,
                             note_module/1, own_predicate/1, changing/2]).
:- set_module(base(system)).
:- dynamic own_module/1, saved/4, saved_globals/1, saved_flag/2, saved_record/2, touched/1,
           seeded/1.
:- meta_predicate changing(+, 0).

own_module(user).

note_module(Module) :- ( own_module(Module) -> true ; assertz(own_module(Module)) ).

own_predicate(Module:Head) :-
    own_module(Module),
    current_predicate(Name, Module:Head),
    \+ sub_atom(Name, 0, _, _, $),
    \+ predicate_property(Module:Head, imported_from(_)),
    \+ predicate_property(Module:Head, multifile),
    \+ predicate_property(Module:Head, foreign).

save_state :-
    retractall(saved(_, _, _, _)), retractall(saved_globals(_)),
    retractall(saved_flag(_, _)), retractall(saved_record(_, _)),
    forall(own_predicate(Module:Head),
           ( findall((Head :- Body), catch(clause(Module:Head, Body), _, fail), Clauses),
             ( predicate_property(Module:Head, dynamic) -> Kind = (dynamic) ; Kind = static ),
             assertz(saved(Module, Head, Kind, Clauses)) )),
    findall(Key-Value, own_global(Key, Value), Globals),
    assertz(saved_globals(Globals)),
    forall(( current_flag(Key), flag(Key, Value, Value) ), assertz(saved_flag(Key, Value))),
    forall(own_record(Key, Value, _), assertz(saved_record(Key, Value))).

restore_state :-
    forall(may_have_changed(Predicate), restore(Predicate)),
    retractall(touched(_)),
    abolish_all_tables,
    forall(own_global(Key, _), nb_delete(Key)),
    forall(( saved_globals(Globals), member(Key-Value, Globals) ), nb_setval(Key, Value)),
    forall(current_flag(Key), ( saved_flag(Key, Value) -> flag(Key, _, Value) ; flag(Key, _, 0) )),
    forall(own_record(_, _, Reference), erase(Reference)),
    forall(saved_record(Key, Value), recordz(Key, Value)),
    restore_random.

% To seed the generator takes longer than many a step, so its state is kept where that can be done.
restore_random :- seeded(State), !, set_random(state(State)).
restore_random :-
    set_random(seed(1)),
    forall(catch(random_property(state(State)), _, fail), assertz(seeded(State))).

% A demonstration may have set the board's size, which stays, and filled a cache, which goes.
restore_all_but_settings :-
    forall(( may_have_changed(Predicate), \+ is_a_setting(Predicate) ), restore(Predicate)),
    abolish_all_tables.

is_a_setting(Predicate) :- predicate_property(Predicate, number_of_clauses(1)).

may_have_changed(Module:Head) :- saved(Module, Head, dynamic, _).
may_have_changed(Predicate) :- touched(Predicate).
may_have_changed(Module:Head) :-
    own_predicate(Module:Head),
    predicate_property(Module:Head, dynamic),
    \+ saved(Module, Head, dynamic, _).

restore(Module:Head) :-
    functor(Head, Name, Arity),
    dynamic(Module:Name/Arity),
    retractall(Module:Head),
    (   saved(Module, Head, Kind, Clauses)
    ->  forall(member(Clause, Clauses), assertz(Module:Clause)),
        ( Kind == static -> compile_predicates([Module:Name/Arity]) ; true )
    ;   abolish(Module:Name/Arity)
    ).

% changing(+Predicate, :Change): lets Change alter even a static predicate, which then stays static.
changing(Module:Head, Change) :-
    functor(Head, Name, Arity),
    functor(General, Name, Arity),
    dynamic(Module:Name/Arity),
    call(Change),
    assertz(touched(Module:General)),
    (   saved(Module, General, static, _), \+ predicate_property(Module:General, number_of_clauses(0))
    ->  compile_predicates([Module:Name/Arity])
    ;   true
    ).

% The libraries keep theirs under names that start with $, or with their own name.
own_global(Key, Value) :- nb_current(Key, Value), is_own_key(Key).
own_record(Key, Value, Reference) :- current_key(Key), is_own_key(Key), recorded(Key, Value, Reference).

is_own_key(Key) :-
    functor(Key, Name, _),
    \+ ( member(Prefix, [$, clp, chr, prolog]), sub_atom(Name, 0, _, _, Prefix) ).
