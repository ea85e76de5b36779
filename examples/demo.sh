#!/bin/sh
# Asks a few questions of the sample in examples/data, with no daemon. Run it with `make demo`.
set -eu
cd "$(dirname "$0")/.."
aurumctl="${AURUM_BIN:-bin}/aurumctl"

ask() {
	printf '\n# %s\n$ aurumctl --local examples/data' "$1"
	shift
	for word in "$@"; do
		case $word in
		*[!a-z-]*) printf " '%s'" "$word" ;;
		*) printf ' %s' "$word" ;;
		esac
	done
	printf '\n'
	"$aurumctl" --local examples/data "$@"
}

ask "What do finance, sales and support have?" tables
ask "Which columns are foreign keys? CSV files declare none." edges --kind pkfk
ask "Which products was a payment for?" query 'path(table("payments"), table("products"), pkfkCandidate(), hops=4)'
ask "Who else keeps our customers' addresses?" query 'jaccardContentSim("customers:email")'
ask "Where does this customer appear?" query 'valueSearch("C-1042")'
