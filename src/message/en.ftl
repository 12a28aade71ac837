# All that students read, in Fluent's syntax (projectfluent.org).

verbatim = { $text }
and-more = { $listed } and { $more } more
lines =
    { $first }
    { $rest }

## What each verdict stands for.

accepted = accepted
wrong-answer = wrong answer
time-limit-exceeded = time limit exceeded
memory-limit-exceeded = memory limit exceeded
output-limit-exceeded = output limit exceeded
run-time-error = run-time error
compile-error = compile error
judge-error = judge error
nothing-handed-in = nothing handed in
not-run = not run

## A file whose encoding had to be guessed.

guessed-encoding = { $file } is not UTF-8 and was read as { $encoding }; --encoding overrules that
problems-case = the problem's case { $case }
answer-to-case = the answer to case { $case }

## How a run failed, before its output was judged.

huge-allocation = asked for more memory at once than the machine has
out-of-memory = needs more than { $mib } MiB of memory
too-much-output = wrote more than { $mib } MiB
too-many-files = wrote too many files, or too much to them
too-many-tasks = started more than { $limit } processes, or as many threads at once
hidden-process = started a process that the sandbox cannot watch
too-much-cpu = used more than { $seconds } s of CPU time
waited-for-disk = waited for the disk for more than { $seconds } s
idled = idled for more than { $seconds } s, asleep or waiting for input
uncaught = { $ending }: { $exception }
no-output-file = it did not write the file { $file }
flooded = sent more than the interactor could handle in time
left-the-interactor = ended while the interactor was still waiting for it

## A failure, with what the sandbox denied the program.

sockets-refused = { $failure } (the sandbox refuses sockets)
shared-memory-refused = { $failure } (the sandbox refuses shared memory and semaphores, which `multiprocessing` needs)
special-files-refused = { $failure } (the sandbox refuses links, named pipes and device files)
processes-refused = { $failure } (the sandbox refuses new processes on this host, as well as sockets and shared memory)
other-denial = { $failure } (the sandbox refuses sockets, shared memory and files outside the working folder)

## Why work was turned down without being judged.

needs-a-program = this problem needs a program, not answer files
answer-too-large = the file is past the limit of 1 GiB
does-not-compile = it does not compile

## What is wrong with an output.

mismatch = line { $line }: expected { $expected }, found { $found }
output-ends-early = line { $line }: expected { $expected }, found the end of the output
output-goes-on = line { $line }: expected the end of the output, found { $found }
there-is-no-path = there is no path, so the answer is { $expected }, not { $found }
rejected-without-reason = rejected, with no reason given

## Why a problem does not take a source.

only-these-languages = this problem takes only { $languages }
source-too-large = the source is past this problem's limit of { $kib } KiB

## Why a file is not graded.

link = it is a link
not-a-plain-file = it is not a plain file
unreadable = the judge cannot read it
leaves-its-folder = its path leads out of its folder
password = it is protected by a password
damaged = the archive is damaged
closed-archive = this kind of archive cannot be opened; send a zip, 7z or tar.gz instead
nested-too-deep = archives are opened only 3 deep
past-archive-limit = it is past the limit of 256 MiB and 20,000 files for one student's archives
past-source-limit = it is past the limit of 8 MiB and 300 files for one submission's sources
nobodys = it is not named as a student's work
backup = it is a hidden file or a backup
library = it is a folder of installed libraries or build files
earlier-attempt = it is from an earlier attempt, of { $time }
replaced = a later upload has the same name
no-problem = it is not named for a problem, nor in a folder that is
other-problem = it is named for { $problem }, which this run does not grade
not-work = it is neither a program nor an answer file
no-case = it is not named for a case
not-used = no graded program uses it
spare = it counts only if the graded program turns out to need it
passed-over = another file was graded for this problem

## Which files were graded, and why a person must check that.

graded-instead = graded { $graded }, not { $others }
toss-up = it is a toss-up between { $graded }, which was graded, and { $other }
may-be-meant = { $graded } was graded, but { $other } may be the one that is meant
answers-may-be-meant = { $graded } was graded, but answer files such as { $answer } may be meant
left-out = { $file } was left out: { $reason }
misfiled = { $file } is in this problem's folder, but is named for another
nothing-graded = handed in but not graded: { $files }
file-with-reason = { $file } ({ $reason })

## The frame of a student's note.

late-name = { $name } (late)
total = Total: { $score }
total-unknown = Total: not known yet
score-out-of = { $score } of { $maximum }
verdict-with-meaning = { $verdict } ({ $meaning })
headline = { $verdict }: { $score }
case-line = Case { $case }: { $verdict }
not-your-fault = The judge could not grade this. That is not your fault, and it does not count against you.
score-line = Score: { $score }
teacher-will-grade = Your work arrived, but it could not be graded automatically. Your teacher will look at it.
teacher-will-confirm = Your teacher will check that the right file was graded.
why-reviewed = Why: { $cause }
graded-file = File: { $file }
likely-mistake = Likely mistake ({ $mistake }): { $advice }
compiler-said = The compiler said:
hint = Hint: { $hint }
input-title = Input:
answer-title = A right answer:
output-title = Your output:
standard-error-title = standard error:
ungraded-title = Files that were not graded:
