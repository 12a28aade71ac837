#!/bin/sh
# Called as `run INPUT ANSWER FEEDBACK_FOLDER FLAGS`. Runs an interactor, a checker or both as testlib does.
#   worth=X    what the case earns. Without it, part of the points is a wrong answer
#   points=X   the full marks after `points`
#   partial=X  the full marks in `partially correct (n)`
# Any further flags are the checker's.
here=$(dirname "$0") input=$1 answer=$2 feedback=$3
output=$feedback/output.tmp said=$feedback/judgemessage.txt
worth='' points=1 partial=100
shift 3
for flag; do
    case $flag in
        worth=*) worth=${flag#*=} ;;
        points=*) points=${flag#*=} ;;
        partial=*) partial=${flag#*=} ;;
        *) break ;;
    esac
    shift
done
trap 'rm -f "$output"' EXIT
trap '' PIPE

# Debian's awk is a link through /etc, which a sandbox may hide.
command -v awk >/dev/null || awk() { mawk "$@"; }

fail() {
    cat "$said" >&2
    exit 1
}

# The numbers that the program gave, where they agree with its exit code.
claims() {
    if [ "$1" = 7 ]; then
        sed -n "s|^[[:blank:]]*points[[:blank:]]*\([-+.0-9][-+.0-9eE]*\).*|\1 $points|p" "$said"
        sed -n "s|^[[:blank:]]*partially correct (\([0-9.]*\)).*|\1 $partial|p" "$said"
    else
        for n in "$1" "$(($1 - 50))"; do
            sed -n "s|^[[:blank:]]*partially correct ($n).*|$n $partial|p" "$said"
        done
    fi
}

# Ends the script unless the program, which exited with $1, gave full marks.
conclude() {
    if [ "$1" = 1 ] && grep -q '^Traceback (most recent' "$said" && ! grep -qs Traceback "$output"; then
        # An interactor runs out of input when the submission ends early.
        [ -e "$here/interactor" ] && grep -q '^EOFError' "$said" && exit 43
        fail
    fi
    claimed=$(claims "$1")
    # Words that the submission printed may only have been quoted.
    case $1 in
        0) grep -qis partially "$output" && claimed='' ;;
        1 | 2 | 4 | 8) { [ -e "$here/interactor" ] || grep -qis partially "$output"; } && claimed='' ;;
    esac
    if [ -z "$claimed" ]; then
        case $1 in
            0) return ;;
            1 | 2 | 4 | 8) exit 43 ;;
            *) fail ;;
        esac
    fi
    # For the same reason the least generous number counts.
    score=$(echo "$claimed" | awk -v worth="$worth" '
        { share = $2 == 0 ? ($1 > 0) : $1 / $2; if (NR == 1 || share < least) least = share }
        END {
            if (least < 0 || least > 1 + 1e-9) exit 1
            if (least >= 1 - 1e-9) print "all"; else if (least * worth > 0) printf "%.9f\n", least * worth
        }') || fail
    [ "$score" = all ] && return
    [ -z "$score" ] && exit 43
    echo "$score" >"$feedback/score.txt"
    exit 42
}

if [ -e "$here/interactor" ]; then
    : >"$output"
    "$here/interactor" "$input" "$output" "$answer" 2>"$said"
    conclude $?
    exec <&- >&-
else
    cat >"$output" || exit 1
fi
if [ -e "$here/checker" ]; then
    "$here/checker" "$input" "$output" "$answer" "$@" </dev/null >/dev/null 2>"$said"
    conclude $?
fi
exit 42
