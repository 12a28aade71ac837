# All that students read, in Fluent's syntax (projectfluent.org).
# The variable `reader` is `student` in notes and in Gradescope, and `staff` in other reports.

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

guessed-encoding = { $file } is not UTF-8 and was read as { $encoding }; { $reader ->
        [staff] --encoding overrules that
       *[student] save it as UTF-8 to be safe
    }
problems-case = the problem's case { $case }
answer-to-case = the answer to case { $case }

## How a run failed, before its output was judged.

ended-with-code = exit code { $code }
ended-by-signal = killed by { $signal ->
        [SIGSEGV] SIGSEGV (a bad memory access)
        [SIGABRT] SIGABRT (an abort or a failed assertion)
        [SIGFPE] SIGFPE (a division by zero)
        [SIGBUS] SIGBUS (a bad memory access)
        [SIGILL] SIGILL (an illegal instruction, often a missing return)
       *[other] { $signal }
    }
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
without-prompts = { $fault }, once prompts and labels are taken out; try printing only the answer
rejected-without-reason = rejected, with no reason given

## Why a problem does not take a source.

only-these-languages = this problem takes only { $languages }
forbidden-name = { $file } line { $line } uses { $name }, which this problem forbids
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
past-data-limit = it is past the limit of 16 MiB and 300 files for one project's data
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

not-called = the problem's driver would not use { $file }; check the names of the file and its functions against the statement
runs-when-imported = { $file } reads or prints outside its functions, which gets in the way of the problem's driver; remove that code, or in Python put it under `if __name__ == "__main__":`
change-discarded = { $file } was changed, but the problem's own file of that name took its place
graded-instead = graded { $graded }, not { $others }
toss-up = it is a toss-up between { $graded }, which was graded, and { $other }
may-be-meant = { $graded } was graded, but { $other } may be the one that is meant
answers-may-be-meant = { $graded } was graded, but answer files such as { $answer } may be meant
left-out = { $file } was left out: { $reason }
misfiled = { $file } is in this problem's folder, but is named for another
nothing-graded = handed in but not graded: { $files }
file-with-reason = { $file } ({ $reason })

## The frame of a student's note.

scored-by-hand = Scored by hand: { $score }.
points-added = Points added: { $points }.
points-taken = Points taken off: { $points }.
late-penalty = Points taken off for lateness ({ $percent }%): { $points }.
lateness-excused = The lateness is excused.
file-chosen = The teacher chose the file that counts.
teachers-comment = Comment: { $comment }
from-your-teacher = From your teacher
group-line = Group { $group }: { $score }
group-lost = { $line }, as case { $case } failed
in-brief = { $problem }: { $score }, { $verdict }.
conversation-title = The conversation (> is what your program printed):
usage-line = It used { $milliseconds } ms of CPU time and { $mib } MiB of memory.
late-name = { $name } (late)
total = Total: { $score }
total-unknown = Total: not known yet
score-out-of = { $score } of { $maximum }
verdict-with-meaning = { $verdict } ({ $meaning })
headline = { $verdict }: { $score }
case-line = Case { $case }: { $verdict }
cases-line = { $count ->
        [one] Case
       *[other] Cases
    } { $cases }: { $verdict }
cases-passed = Passed { $passed } of { $all } cases.
example-title = A small input that your program fails, with { $verdict }:
try-the-example = Next: run your program on the small input below, and follow it step by step to where it goes wrong.
mend-the-first-error = Next: mend the first error below and compile again. Later errors often follow from the first.
look-for-slowness = Next: look for a loop that never ends, or for work that is done again and again.
try-edge-cases = Next: check the format of your output against the statement, then try the smallest and the largest inputs that it allows.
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

## Paths through a maze

in-maze = maze { $number }: { $fault }
in-path = path { $number }: { $fault }
path-expected = line { $line }: expected { $wanted }, found { $found }
wanted-number = the number of { $of }
wanted-letters = moves (the letters { $letters })
wanted-words = moves ({ $words })
wanted-cell = a cell written like { $example }
wanted-join = { $join } between cells
wanted-grid-cell = { $cell } or the mark at { $at }
nothing-more = the end of the output
spaced-moves = the moves must be one word, with no spaces between them
two-paths = the moves and the cells printed are two different paths
no-path-exists = there is no path, so the answer is { $answer }, not { $found }
path-exists = says that there is no path, but there is one of { $steps ->
        [one] 1 step
       *[other] { $steps } steps
    }
wrong-start = the path begins at { $first }, but the start is { $start }
not-a-start = the path begins at { $first }, which is not a start
start-is-wall = the start { $at } is a wall
start-is-barred = the path begins at { $at }, where the hazard or the limit on cost ends it at once
jump = move { $number } jumps from { $from } to { $to }, which is not a neighbour
bad-move = move { $number } ({ $name }) { $fault }
leaves-maze = leaves the maze at { $at }
into-wall = walks into a wall at { $at }
visits-again = visits a cell again at { $at }
locked-door = enters door { $door } at { $at } before key { $key }
into-hazard = enters { $at } too late: the hazard is there at time { $time }
no-breaks-left = breaks one wall too many, at { $at }
no-extra-left = is one special move too many
no-turns-left = is one turn too many
past-max-cost = takes the path past its limit of { $most }
stuck = cannot leave { $at }, whose number is 0
wrong-end = the path ends at { $at } after { $steps ->
        [one] 1 step
       *[other] { $steps } steps
    }, but the goal is { $goal }
not-a-goal = the path ends at { $at } after { $steps ->
        [one] 1 step
       *[other] { $steps } steps
    }, which is not a goal
past-a-goal = the path goes on after it has reached the goal { $at }
key-not-collected = the path ends without key { $key }
too-many-steps = the path has more than { $most } steps
not-shortest = a valid path of { $steps ->
        [one] 1 step
       *[other] { $steps } steps
    }, but the shortest has { $shortest }
not-cheapest = a valid path that costs { $cost }, but the cheapest costs { $cheapest }
not-first = a { $kind ->
        [shortest] shortest
       *[valid] valid
    } path, but not the first in the order { $order }: move { $number } is { $theirs } where { $right } comes first
not-the-first-start = a right path, but there is one from the earlier start { $start }
marks-do-not-join = the marked cells are not a path from the start to the goal
marks-off-path = { $at } is marked, but the path does not need it
wrong-number = says { $said } { $of }, but the path printed has { $actual }
wrong-path-count = says { $said } paths, but there are { $actual }
wrong-figure = says { $said } where { $actual } is right
of-steps = steps
of-cells = cells
of-cost = units of cost
of-paths = paths
of-other = the answer
listed-before = path { $number } was listed before
out-of-place = every path is there, but path { $number } is out of place in the order { $order }
path-missing = lists { $listed } of { $all } paths; one that is missing is { $missing }

legend-wall = wall
legend-breakable = wall that can be broken
legend-start = start
legend-goal = goal
legend-hazard = hazard
legend-key = key
legend-door = door
legend-portal = portal

## Advice on mistakes in mazes

dfs-for-bfs = Depth-first search returns the first path that it finds, not the shortest. Explore cells in order of distance, with a queue.
off-by-one = Your numbers are off by one. A path has one more cell than it has steps; check which is asked for, and where counting begins.
wrong-order = Your search is sound, but it tries the directions in another order than the statement asks for.
right-down-only = Your search only moves right and down. A path may also have to go left or up to get round a wall.
missing-direction = One of the directions is missing from your search. Count the entries in your list of moves, and check that no two are the same.
swapped-axes = Rows and columns are swapped. Check which comes first when you read sizes and cells, and when you print.
ignores-no-path = Your answers are right whenever there is a path. When the goal cannot be reached, print what the statement says for that.
never-unmarks = Cells stay marked after your search backs out of them, so other paths cannot use them. Clear the mark when you return.
start-not-marked = Your paths can pass through the start a second time. Mark it as visited before the search begins.
reversed-path = Your path is right but printed backwards. After following the parents from the goal, reverse the list.
wrong-neighbours = Your cells have the wrong neighbours. Check whether the statement joins cells that touch only at a corner.
ignores-walled-end = The start or the goal can itself be a wall, and then there is no path. Check both before you search.
ignores-costs = You count moves, but moves have different costs. Always go on from the cheapest cell so far, as Dijkstra's algorithm does.
bfs-for-dijkstra = Your search keeps the first path that reaches a cell, but one with more moves can cost less. Always go on from the cheapest cell so far, as Dijkstra's algorithm does.
start-cost = Your total is off by the number on the start. Check whether the statement counts that cell.
visited-without-state = You visit each cell only once, but it matters how you get there. Mark a cell as visited together with your keys, heading or what is left of your budget.
wrong-budget = Your limit is off by one. Check whether the statement says "at most" or "fewer than".
ignores-doors = You walk through doors without their keys. Enter a door only if its key has been picked up.
ignores-portals = Your portals do not work as the statement says. Check whether stepping on one moves you at once.
ignores-hazard = You avoid the cells where the hazard begins, but it spreads. Work out first when it reaches each cell.
hazard-tie = You enter a cell at the same moment as the hazard. You must get there strictly before it.
unreached-hazard = You avoid the cells that the hazard never reaches. Begin with a very large time for every cell, not 0 or -1.
first-end-only = There can be several starts, goals or sources of the hazard, and you use only the first. Put them all in the queue at the beginning, and stop at any goal.
first-maze-only = You answer only the first maze of the input. Put the reading, the search and the printing in a loop over all of them.
ignores-walls = Your search walks through walls. Check a cell before you enter it, and compare a character with '1', not with the number 1.
inverted-walls = You take walls for open cells, and open cells for walls. Check in the statement which character is which.
unreachable-edge = Your search never enters the first or the last row or column. Where you check that a cell is inside the maze, allow all of it: 0 <= row and row < rows.
negative-index = Your search steps over the top or left edge and comes back on the other side, because a negative index counts from the end. Check that row and column are at least 0.
opposite-letters = Your path is right, but some moves have the letter of the opposite direction. Going down makes the row larger, and going right makes the column larger.
state-not-reset = You answer each maze rightly by itself, but not after another one. Clear your marks, your queue and your counters before each maze, and check that you read all of the maze before.
slow-on-maze = The smallest maze on which your program is too slow is { $rows } x { $cols } with { $kind ->
        [open] few or no walls
       *[walled] many walls
    }.

## The picture of a maze.

the-maze = the maze
this-path = this path
right-path = a right path
part-shown = rows { $top } to { $bottom } and columns { $left } to { $right } of { $rows } x { $cols }
first-column = columns from { $left }
layer-shown = layer { $layer }
fault-mark = fault
leap-mark = a cell of the path

## Causes of failure on any problem, and the crashing line.

extra-text = Your answer is there, but you print other text with it, such as a prompt or a label. A program compares your output, so print only what the statement shows, and remove lines like "Enter a number:".
letter-case = Your output is right except for capital and small letters. Write each word exactly as the statement does.
exit-code = Your output is right, but your program ends with an exit code that means failure. In C and C++, write `int main` and end it with `return 0;`. In any language, pass only 0 to `exit`.
waits-for-key = After printing the answer, your program waits for a key. Nobody is there to press one, so it crashes. Delete that last read, and any "Press Enter" text.
opens-files = Your program opens the file { $file }, but this problem uses no files. Remove the lines that open files. Read from standard input, as if from the keyboard, and print to standard output, as if to the screen.
opens-other-files = Your program opens the file { $file }, but this problem uses { $wanted }. Spell the name exactly so, with no folder before it.
windows-only = Your program uses { $name }, which only Windows has, and it is graded on Linux. Remove it, with any code that pauses or clears the screen. In C and C++, write `scanf` for `scanf_s`, `fgets` for `gets_s` and `long long` for `__int64`.
endless-recursion = A function keeps calling itself and never stops, even on a small input. Give it a case in which it returns without calling itself, and check that every call gets closer to that case. In a search, mark a place as visited before you go on from it.
deep-recursion = A function calls itself more deeply than there is room for. Check that it always stops. If it does, use a loop with a queue or a stack of your own; in Python, `sys.setrecursionlimit` also allows more depth.
explains-some = { $advice } This does not explain every failure, so look for another mistake too.
also-crashes = { $advice } This does not explain every failure: your program also crashes, which you must fix as well.
crash-line = { $file } line { $line }
crash-somewhere = Your program
crash-cause =
    { $fault ->
        [reads-outside] { $place } reads past the end of an array, or before its start. Check the index before you use it, and that the array is big enough for the largest input.
        [writes-outside] { $place } writes past the end of an array, or before its start. Check the index, and make the array big enough for the largest input. A C string needs one place more than its length.
        [bad-index] { $place } uses an index outside an array, list or string. Indexes run from 0 to the length minus 1. Check the index before you use it, and that the array is big enough.
        [empty-container] { $place } takes an item when none is left. Check that the queue, stack or input still has one before you take it.
        [missing-key] { $place } looks up a key that is not there. Check that the key is present first, or store a value for it.
        [no-value] { $place } uses a value that is not there (null, None or undefined). Find where it comes from, and handle the case in which there is none.
        [bad-pointer] { $place } uses memory that is not yours. Check each index and pointer there, and that `scanf` has `&` before each number.
        [freed-memory] { $place } uses or frees memory that is already gone. Free each block once, after its last use, and keep no pointer to a local variable or into a vector that grows.
        [divides-by-zero] { $place } divides by zero. Check the divisor before you use / or %.
        [bad-number] { $place } reads a number from text that is not one number. Compare how you read with the statement's input, line by line.
        [wrong-count] { $place } gets more or fewer values than it has variables for. Count both, and compare with the statement's input.
        [end-of-input] { $place } reads after the input has ended. Read only as many lines as the statement gives.
        [missing-file] { $place } opens a file that is not there. Read the input in the way that the statement says.
        [missing-module] { $place } imports a module that the grader does not have. Use the standard library, and hand in every file of your own.
        [unknown-name] { $place } uses a name that has no value yet. Check its spelling, and set it before you use it.
        [wrong-type] { $place } uses a value in a way that its type does not allow. Check what each value there is; input is text until you convert it.
        [missing-return] { $place } has a function that ends without returning a value. Give every way through it a `return`.
        [failed-assertion] { $place } has an assertion that fails. Find out why its condition can be false.
        [stack-overflow] { $place } makes calls within calls until there is no room for more. Check when the recursion stops.
       *[unknown] { $place } crashes. Run it on your own machine, and print the values that it uses just before.
    }
