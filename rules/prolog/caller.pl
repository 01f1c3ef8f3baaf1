% Loads someone's Prolog file and calls a goal of it, for `life-logic crosscheck`. It holds no rule.
%
% These facts follow it: source(Name, Text), goal(Text), cell_term(Text) and, unless the file is
% only to be looked at, job(Inputs, Pairs, Steps). What it finds goes to the file that
% life_logic_records/1 names. It uses no "text", so that it means the same under --traditional.

:- module(life_logic_caller, []).
:- dynamic job/3, loading/0.

main :-
    forall(member(Stream, [user_output, user_error]), set_stream(Stream, encoding(utf8))),
    set_prolog_flag(encoding, utf8),
    load(Module),
    record([loaded]),
    catch(( read_goal(Module, Goal, Names), work(Module:Goal, Names) ), Error, thrown(Error)),
    record([end]).

work(Goal, Names) :-
    job(Inputs, Pairs, Steps),
    !,
    maplist(spelled, Pairs, Unsorted),
    sort(Unsorted, Cells),   % some programs rely on an ordered set
    maplist(given(Names), Inputs),
    steps(Steps, Goal, Names, Inputs, ['Cells'=Cells]).
work(Goal, Names) :-
    term_singletons(Goal, Once),
    forall(member(Name=Variable, Names),
           ( member(Lone, Once), Lone == Variable -> record([variable, Name, once])
           ; record([variable, Name, often]) )),
    forall(( called(Goal, Called), \+ predicate_property(Called, visible) ),
           ( Called = _:Head, functor(Head, Name, Arity), record([undefined, Name, Arity]) )).

called(Module:(First, Second), Called) :-
    !,
    ( called(Module:First, Called) ; called(Module:Second, Called) ).
called(Module:Goal, Its:Head) :- strip_module(Module:Goal, Its, Head), callable(Head).

% ---- Loading ----

% What a demonstration prints while the file loads is not the goal's output.
load(Module) :-
    source(Name, Text),
    open_string(Text, Source),
    open_null_stream(Nowhere),
    stream_property(Output, alias(user_output)),
    at_halt(not_while_loading),
    setup_call_cleanup(
        ( assertz(loading), print_to(Nowhere) ),
        catch(load_files(user:Name, [stream(Source)]), Error, print_message(error, Error)),
        ( retract(loading), print_to(Output) )),
    ( source_file_property(Name, module(Module)) -> true ; Module = user ).

print_to(Stream) :- set_stream(Stream, alias(user_output)), set_output(Stream).

not_while_loading :- ( loading -> cancel_halt(loading) ; true ).

in_the_file :- loading, source(Name, _), prolog_load_context(file, Name).

:- multifile user:term_expansion/2, user:message_hook/3.

user:term_expansion(Term, []) :- in_the_file, noticed(Term), left_out(Term).

% The text is decoded already, and `main` is for running the file as a script.
left_out((:- encoding(_))).
left_out((:- initialization(_, main))).

% The names of a head's variables are the best hint of what a predicate takes.
noticed(Term) :-
    \+ job(_, _, _),
    ( Term = (Head :- _) -> true ; Head = Term ),
    callable(Head),
    Head =.. [Name|Arguments],
    \+ memberchk(Name, [:-, ?-, -->, begin_of_file, end_of_file]),
    prolog_load_context(variable_names, Names),
    maplist(name_in(Names), Arguments, Words),
    record([head, Name|Words]),
    fail.
noticed(_).

name_in(Names, Argument, Name) :- member(Name=Variable, Names), Variable == Argument, !.
name_in(_, _, '').

user:message_hook(Message, error, _) :-
    loading,
    (   Message = error(syntax_error(What), Where), position(Where, File, Line, Column)
    ->  words(error(syntax_error(What), _), Words),
        record([load_error, File, Line, Column, Words])
    ;   (   Message = initialization_error(_, Error, File:Line) -> true
        ;   Error = Message,
            ( source_location(File, Line) -> true ; source(File, _), Line = 1 )
        ),
        words(Error, Words),
        record([load_error, File, Line, 0, Words])
    ).

position(file(File, Line, Column, _), File, Line, Column).
position(stream(_, Line, Column, _), File, Line, Column) :- prolog_load_context(file, File).

% ---- Calling ----

read_goal(Module, Goal, Names) :-
    goal(Text),
    term_to_names(Text, Module, Goal, Names),
    (   cell_term(Spelling), catch(term_to_names(Spelling, Module, _, _), _, fail)
    ->  nb_setval(life_logic_module, Module)
    ;   throw(life_logic_odd(cell_term, _))
    ).

term_to_names(Text, Module, Term, Names) :-
    read_term_from_atom(Text, Term, [module(Module), variable_names(Names)]).

% spelled(?Column-Row, ?Cell)
spelled(Column-Row, Cell) :-
    cell_term(Text),
    nb_getval(life_logic_module, Module),
    term_to_names(Text, Module, Cell, Names),
    memberchk('C'=Column, Names),
    memberchk('R'=Row, Names).

given(Names, Name=Value) :- ( memberchk(Name=Variable, Names) -> Variable = Value ; true ).

% Each step gets the answer of the step before as it came, duplicates and all.
steps(0, _, _, _, _) :- !.
steps(Left, Goal, Names, Inputs, World) :-
    copy_term(Goal-Names, Call-Own),
    in_both_forms(Own, Inputs, World),
    (   call(Call)
    ->  answer(Own, Inputs, Next),
        Fewer is Left - 1,
        steps(Fewer, Goal, Names, Inputs, Next)
    ;   record([failed])
    ).

in_both_forms(Names, Inputs, [Form=Value]) :-
    given(Names, Form=Value),
    (   Form = 'Cells', memberchk('Grid'=Grid, Names)
    ->  grid_of(Value, Inputs, Grid)
    ;   Form = 'Grid', memberchk('Cells'=Cells, Names)
    ->  cells_of(Value, Inputs, Cells)
    ;   true
    ).

grid_of(Cells, Inputs, Grid) :-
    memberchk(board=Left-Top-Right-Bottom, Inputs),
    maplist(spelled, Pairs, Cells),
    findall(Line, ( between(Top, Bottom, Row),
                    findall(Bit, ( between(Left, Right, Column),
                                   ( memberchk(Column-Row, Pairs) -> Bit = 1 ; Bit = 0 ) ), Line) ),
            Grid).

cells_of(Grid, Inputs, Cells) :-
    memberchk(board=Left-Top-_-_, Inputs),
    findall(Cell, ( nth0(Down, Grid, Line), nth0(Across, Line, 1),
                    Column is Left + Across, Row is Top + Down, spelled(Column-Row, Cell) ), All),
    sort(All, Cells).

answer(Names, _, ['Cells'=Cells]) :-
    memberchk('Next'=Cells, Names),
    !,
    (   ground(Cells), is_list(Cells), maplist(spelled, Pairs, Cells),
        findall(Number, ( member(C-R, Pairs), member(Number, [C, R]) ), Numbers),
        maplist(integer, Numbers)
    ->  record([cells|Numbers])
    ;   throw(life_logic_odd('Next', Cells))
    ).
answer(Names, _, ['Grid'=Grid]) :-
    memberchk('NextGrid'=Grid, Names),
    !,
    (   ground(Grid), is_list(Grid), maplist(line_of_bits, Grid, Lines)
    ->  record([grid|Lines])
    ;   throw(life_logic_odd('NextGrid', Grid))
    ).
answer(_, _, []).

line_of_bits(Bits, Line) :-
    is_list(Bits),
    forall(member(Bit, Bits), memberchk(Bit, [0, 1])),
    atomic_list_concat(Bits, Line).

% ---- Reporting ----

thrown(life_logic_odd(Name, Value)) :-
    !,
    format(atom(Text), '~W', [Value, [quoted(true), max_depth(12)]]),
    record([odd, Name, Text]).
thrown(Error) :- words(Error, Words), record([threw, Words]).

words(error(resource_error(_), _), 'Stack limit exceeded: is there an endless recursion?') :- !.
words(error(existence_error(procedure, Predicate), _), Words) :-
    !,
    format(atom(Words), 'Unknown procedure: ~q', [Predicate]).
words(Message, Words) :- in_prologs_words(Message, Words).

in_prologs_words(Message, Words) :-
    prolog:translate_message(Message, Lines, []),
    with_output_to(atom(Words), print_message_lines(current_output, '', Lines)).

% Fields and records are parted by ASCII's own separators, which no message holds.
record(Fields) :-
    life_logic_records(File),
    atomic_list_concat(Fields, '\x1f\', Line),
    setup_call_cleanup(open(File, append, Stream, [encoding(utf8)]),
                       format(Stream, '~w\x1e\', [Line]),
                       close(Stream)).

% ---- The facts ----
