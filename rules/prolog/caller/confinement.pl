% Keeps a program from the terminal and, unless it is trusted, from files, processes and the network.
%
% A forbidden predicate throws life_logic_needs(What), so that the user can be told. The kernel
% enforces the same beneath it: see child.py.

:- module(life_logic_confinement, [cut_off_from_the_terminal/0, confine/1]).
:- set_module(base(system)).
:- use_module(library(prolog_wrap)).

% Input is empty, output goes nowhere, nothing waits, and nothing ends the process.
cut_off_from_the_terminal :-
    open_string('', Nothing),
    set_stream(Nothing, eof_action(eof_code)),
    open_null_stream(Nowhere),
    set_stream(Nowhere, encoding(utf8)),
    set_prolog_IO(Nothing, Nowhere, Nowhere),
    forall(instead(Head, Body), wrap_predicate(system:Head, life_logic, _, Body)).

instead(halt(_), throw(life_logic_halted)).
instead(abort, throw(life_logic_halted)).
instead(sleep(_), true).
instead(get_single_char(Code), Code = 10).
instead(trace, true).
instead(break, true).

% confine(+Folder): source files may still be loaded from Folder, and from the library.
confine(Folder) :-
    forall(( forbidden(Name, What), current_predicate(system:Name/Arity), functor(Head, Name, Arity) ),
           wrap_predicate(system:Head, life_logic, _, life_logic_confinement:needs(What))),
    forall(guarded(Folder, Head, Check),
           wrap_predicate(system:Head, life_logic, Call, ( life_logic_confinement:Check, Call ))),
    wrap_predicate(system:shell(Command, Status), life_logic, _,
                   life_logic_confinement:pretend(Command, Status)).

needs(What) :- throw(error(life_logic_needs(What), _)).

forbidden(Name, 'write a file') :-
    member(Name, [protocol, protocola, '$qlf_open', '$tmp_file_stream', tmp_file]).
forbidden(Name, 'change files or folders') :-
    member(Name, [delete_file, rename_file, make_directory, delete_directory, '$mark_executable']).
forbidden(directory_files, 'read a folder').

guarded(Folder, open(File, Mode, _), may_open(Folder, File, Mode)).
guarded(Folder, open(File, Mode, _, _), may_open(Folder, File, Mode)).
guarded(_, see(File), is_a_stream(File, 'read a file')).
guarded(_, tell(File), is_a_stream(File, 'write a file')).
guarded(_, append(File), is_a_stream(File, 'write a file')).
guarded(_, '$open_shared_object'(File, _, _), may_link(File)).

may_open(_, pipe(_), _) :- !, needs('start a process').
may_open(_, _, Mode) :- Mode \== read, !, needs('write a file').
may_open(_, File, _) :- current_prolog_flag(home, Home), is_inside(Home, File), !.
may_open(Folder, File, _) :- is_being_loaded, is_inside(Folder, File), !.
may_open(_, _, _) :- needs('read a file').

is_being_loaded :-
    prolog_current_frame(Frame),
    prolog_frame_attribute(Frame, parent_goal, system:'$open_source'(_, _, _, _, _)).

is_inside(Folder, File) :-
    absolute_file_name(File, Path),
    file_directory_name(Path, Parent),
    ( same_file(Parent, Folder) -> true ; Parent \== Path, is_inside(Folder, Parent) ).

is_a_stream(Stream, What) :-
    ( ( Stream == user ; is_stream(Stream) ) -> true ; needs(What) ).

% Processes, sockets and windows all come from libraries in C. These others only compute.
may_link(File) :-
    file_base_name(File, Base),
    file_name_extension(Name, _, Base),
    (   memberchk(Name, [time, readutil, memfile, json, pcre4pl, sha4pl, md54pl, uri, unicode4pl]),
        current_prolog_flag(home, Home),
        is_inside(Home, File)
    ->  true
    ;   format(atom(What), 'load the foreign library ~w', [Name]),
        needs(What)
    ).

% Many programs clear the screen between generations.
pretend(Command, 0) :- member(Clear, [clear, cls]), atom_string(Clear, Text), text_to_string(Command, Text), !.
pretend(_, _) :- needs('start a process').
