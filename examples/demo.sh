#!/bin/sh
# Starts three agents over the sample in examples/data, asks them questions, and stops them. Run it with `make demo`.
set -eu
cd "$(dirname "$0")/.."
bin="${AURUM_BIN:-bin}"
unset AURUM_TOKEN AURUM_CA_CERT

work=$(mktemp -d)
agents=
clean_up() {
	trap '' INT TERM HUP PIPE
	for agent in $agents; do kill "$agent" 2>/dev/null || :; done
	wait
	rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' INT TERM HUP PIPE

# The system picks each API port. A federation port must be known ahead, so a taken one is skipped.
port=$((20000 + $$ % 10000))
first_port=

# start SITE runs that site's example configuration, with other ports, and returns once it serves.
start() {
	while :; do
		port=$((port + 1))
		sed -e 's/listen: 127.0.0.1:74.0/listen: 127.0.0.1:0/' \
			-e "s/listen: 127.0.0.1:74.1/listen: 127.0.0.1:$port/" \
			-e "/join:/s/7421/$first_port/" "examples/federation/$1.yaml" >"$work/federation/$1.yaml"
		: >"$work/$1.log"
		"$bin/aurumd" --config "$work/federation/$1.yaml" >>"$work/$1.log" 2>&1 &
		others=$agents
		agents="$agents $!"
		while kill -0 $! 2>/dev/null; do
			if [ -n "$(address "$1")" ]; then
				first_port=${first_port:-$port}
				printf '%s answers at %s\n' "$1" "$(address "$1")"
				return
			fi
			sleep 0.1 2>/dev/null || sleep 1
		done
		agents=$others
		if ! grep -q 'address already in use' "$work/$1.log"; then
			cat "$work/$1.log" >&2
			exit 1
		fi
	done
}

address() { sed -n 's/.* msg=serving .* api=\([^ ]*\) .*/\1/p' "$work/$1.log"; }

# ask SITE QUESTION COMMAND... shows a command, and runs it against that site.
ask() {
	url=$(address "$1")
	printf '\n# Asking %s: %s\n$ aurumctl --addr %s' "$1" "$2" "$url"
	shift 2
	for word in "$@"; do
		case $word in
		*[!a-z0-9_-]*) printf " '%s'" "$word" ;;
		*) printf ' %s' "$word" ;;
		esac
	done
	printf '\n'
	"$bin/aurumctl" --addr "$url" "$@"
}

mkdir "$work/federation"
cp -R examples/data "$work/data"
AURUM_SECRET=$("$bin/aurumctl" keygen)
export AURUM_SECRET

echo "# Three departments each run an agent on their own files, and share one secret."
for site in finance sales support; do start $site; done
for site in finance sales support; do
	"$bin/aurumctl" --addr "$(address $site)" status --wait --members 3 --timeout 2m >/dev/null
done

ask finance "which products was a payment for?" query 'path(table("payments"), table("products"), pkfkCandidate(), hops=4)'
ask sales "which invoices went to customers who raised a ticket?" query 'path(table("tickets"), table("invoices"), pkfkCandidate())'
ask support "what did the customers in our copy order?" query 'path(table("customers_copy"), table("order_lines"), pkfkCandidate())'
ask sales "what credit does finance give our customers, whose numbers it spells its own way?" join customers credit_limits --limit 1
ask support "who is in the federation, and who does the work?" members
ask finance "what have you disclosed?" disclosure

printf '\n# Stopping the agents, and removing their files.\n'
