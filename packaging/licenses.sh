#!/bin/sh
# licenses.sh FOLDER PACKAGE... copies into FOLDER the licences of what the packages link for $GOOS and $GOARCH.
# It runs in the module's root, and fails if anything has no licence.
set -eu
GO=${GO:-go}
out=$1
shift
mkdir -p "$out"
tab=$(printf '\t')

# copy_notices FROM TO copies the legal files that lie directly in FROM.
copy_notices() {
	for file in "$1"/*; do
		case ${file##*/} in
		*.go) ;;
		*[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]* | COPYING* | COPYRIGHT* | *NOTICE* | PATENTS*)
			[ -f "$file" ] || continue
			mkdir -p "$2"
			cat "$file" >"$2/${file##*/}"
			;;
		esac
	done
}

# component NAME FOLDER DESCRIPTION
component() {
	copy_notices "$2" "$out/$1"
	if ! find "$out/$1" -maxdepth 1 -type f \( -iname '*licen[cs]e*' -o -name 'COPYING*' \) -size +0 2>/dev/null | grep -q .; then
		echo "licenses.sh: $1 has no licence file in $2" >&2
		exit 1
	fi
	printf '%s\t%s\n' "$1" "$3" >>"$out/INDEX.txt"
}

cat >"$out/INDEX.txt" <<'END'
The programs contain the following works of others, unchanged. Each one's licence is in the folder of its name.
To get the source of a Go module, run: go mod download -json MODULE@VERSION

END

component go "$($GO env GOROOT)" "$($GO env GOVERSION)"
for folder in agent/internal/web/static/third_party/*/; do
	[ -d "$folder" ] || continue
	component "$(basename "$folder")" "${folder%/}" "$(cat "$folder/VERSION")"
done

packages=$($GO list -deps -f "{{with .Module}}{{if not .Main}}{{.Path}}$tab{{.Version}}$tab{{.Dir}}$tab{{\$.Dir}}{{end}}{{end}}" "$@")
[ -n "$packages" ] || exit 0
printf '%s\n' "$packages" | cut -f 1-3 | sort -u | while IFS=$tab read -r module version root; do
	component "$module" "$root" "$version"
done

# A module may keep code of others, with its own licence, in a folder below its root.
printf '%s\n' "$packages" | while IFS=$tab read -r module _ root folder; do
	while [ "${#folder}" -gt "${#root}" ]; do
		copy_notices "$folder" "$out/$module${folder#"$root"}"
		folder=${folder%/*}
	done
done
