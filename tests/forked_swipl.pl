% Reads the names of folders, one a line. For each it forks, runs the folder's check.pl with its
% output in the files out and err there, and prints how the fork ended.
:- module(forked_swipl, []).
:- use_module(library(readutil)).
:- use_module(library(unix)).

serve(Libraries) :-
    set_prolog_gc_thread(false),  % a process with threads cannot fork
    forall(member(Name, Libraries), use_module(library(Name), [])),
    prompt(_, ''),
    repeat,
    read_line_to_string(user_input, Folder),
    (   Folder == end_of_file
    ->  !
    ;   fork(Pid),
        ( Pid == child -> run(Folder) ; wait(Pid, Status), writeln(Status), flush_output ),
        fail
    ).

run(Folder) :-
    working_directory(_, Folder),
    open('/dev/null', read, In), dup(In, 0),
    open(out, write, Out), dup(Out, 1),
    open(err, write, Err), dup(Err, 2),
    (   catch(( user:consult(check), user:life_logic_main ), Error,
              ( print_message(error, Error), fail ))
    ->  halt(0)
    ;   halt(1)
    ).
