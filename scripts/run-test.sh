#!/bin/sh
# run-test.sh LOG SECONDS COMMAND...   runs one test program and reports it in a line.
# run-test.sh --total LOG...           adds up the logs, and fails if any test failed or none ran.
#
# A test program prints "N passed, N failed" last. One that crashes, hangs or leaks instead counts
# as a failure, and the first form still exits 0, so that make goes on to the other programs.

if [ "$1" = --total ]; then
    shift
    for log; do echo "$(tail -n 1 "$log") $log"; done | awk '
        { passed += $1; failed += $3; if ($3 > 0) print "FAILED: see " $NF }
        END {
            if (passed + failed == 0) print "No test ran."
            printf "%d passed, %d failed\n", passed, failed
            exit failed > 0 || passed == 0
        }'
    exit
fi

log=$1 seconds=$2
shift 2
mkdir -p "${log%/*}"
name=${log#build/results/}
started=$(date +%s)
if command -v timeout >/dev/null; then set -- timeout --kill-after=5 "$seconds" "$@"; fi

# timeout leads a process group of its own, which Ctrl-C at the terminal does not reach.
"$@" >"$log" 2>&1 </dev/null &
trap 'kill $! 2>/dev/null; exit 130' INT TERM
wait $!
status=$?

counts=$(grep -E '^[0-9]+ passed, [0-9]+ failed$' "$log" | tail -n 1)
case $status:$counts in
0:*" passed, 0 failed") verdict=ok ;;
*: | *:*" passed, 0 failed")
    verdict=FAILED counts="0 passed, 1 failed"
    if [ $status = 124 ]; then
        echo "Timed out after $seconds s."
    else
        echo "Ended abnormally, with status $status."
    fi >>"$log"
    ;;
*) verdict=FAILED ;;
esac
[ "$(tail -n 1 "$log")" = "$counts" ] || echo "$counts" >>"$log"

[ $verdict = ok ] || cat "$log"
printf '  %-7s %s (%s, %d s)\n' $verdict "${name%.log}" "$counts" $(($(date +%s) - started))
