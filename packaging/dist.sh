#!/bin/sh
# Builds the release files into dist/. Run it with `make dist`, which supplies the settings.
set -eu
cd "$(dirname "$0")/.."
umask 022
: "${GO:?}" "${VERSION:?}" "${PLATFORMS:?}"
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export GO VERSION SOURCE_DATE_EPOCH CGO_ENABLED=0 LC_ALL=C TZ=UTC
programs='./cmd/aurumd ./cmd/aurumctl'

fail() {
	echo "make dist: $*" >&2
	exit 1
}

need() { command -v "$1" >/dev/null || fail "$2 needs $1, which is not on PATH"; }

# check_settings finds what would otherwise fail after minutes of compiling.
check_settings() {
	case $VERSION in
	*[!A-Za-z0-9.+-]*) fail "VERSION=$VERSION: use letters, digits, and . + -" ;;
	esac
	tar --version | grep -q GNU || fail "the archives need GNU tar"
	need sha256sum SHA256SUMS
	for platform in $PLATFORMS; do
		case $platform in
		linux/amd64 | linux/arm64)
			need dpkg-deb "$platform"
			[ -e "$CA_CERTIFICATES" ] || fail "$CA_CERTIFICATES is missing: install ca-certificates, or set CA_CERTIFICATES to a PEM file"
			;;
		windows/amd64 | windows/arm64) need zip "$platform" ;;
		darwin/amd64 | darwin/arm64) ;;
		*) fail "PLATFORMS has $platform: use linux, darwin or windows, then /amd64 or /arm64" ;;
		esac
	done
}

# manual lists only tracked files in a checkout, since running the examples leaves data folders among them.
manual() {
	if [ -e .git ]; then
		git ls-files -z README.md CHANGELOG.md docs examples ':!*.gitignore'
	else
		find README.md CHANGELOG.md docs examples -type f ! -name .gitignore -print0
	fi
}

# write_shared gathers what every platform's archive holds.
write_shared() {
	mkdir -p "$work/shared/completions"
	manual >"$work/manual"
	tar -cf "$work/manual.tar" --null -T "$work/manual"
	tar -xf "$work/manual.tar" --no-same-owner -C "$work/shared"
	# The completions come from a program that runs here. Its flags are those that are likeliest to be compiled anyway.
	host=$($GO env GOHOSTOS)/$($GO env GOHOSTARCH)
	case $PLATFORMS in
	*"$host"*) flags=$DIST_FLAGS ;;
	*) flags= ;;
	esac
	GOOS=${host%/*} GOARCH=${host#*/} $GO build $flags -ldflags -s -o "$work/host/" ./cmd/aurumctl
	for shell in bash zsh fish powershell; do
		"$work/host/aurumctl" completion $shell >"$work/shared/completions/aurumctl.$shell"
	done
	mv "$work/shared/completions/aurumctl.powershell" "$work/shared/completions/aurumctl.ps1"
}

# archive OS NAME gives the same bytes for the same files.
archive() (
	cd "$work"
	chmod -R u+w,go=u-w "$2"
	find "$2" -exec touch -d "@$SOURCE_DATE_EPOCH" {} +
	if [ "$1" = windows ]; then
		find "$2" | sort | zip -qX "out/$2.zip" -@
	else
		tar -cf "out/$2.tar" --sort=name --owner=0 --group=0 --numeric-owner "$2"
		gzip -n "out/$2.tar"
	fi
)

# image_context ARCH TREE lays out what the Dockerfile copies.
image_context() {
	root=$work/out/image/$1
	mkdir -p "$root/usr/share/doc/aurum" "$root/etc/ssl/certs" "$work/out/image/empty"
	mkdir -m 1777 "$root/tmp"
	cp -R "$2/bin" "$root/usr/"
	cp -R "$2/licenses" "$root/usr/share/doc/aurum/"
	if [ -d "$CA_CERTIFICATES" ]; then
		awk 1 "$CA_CERTIFICATES"/*.crt
	else
		cat "$CA_CERTIFICATES"
	fi >"$root/etc/ssl/certs/ca-certificates.crt"
	if [ "$CA_CERTIFICATES" = "$mozilla_roots" ]; then
		install -D -m 644 /usr/share/doc/ca-certificates/copyright "$root/usr/share/doc/ca-certificates/copyright"
	fi
	cp packaging/Dockerfile "$work/out/image/"
}

# Unlike the host's bundle, this folder holds none of the builder's private authorities.
mozilla_roots=/usr/share/ca-certificates/mozilla
CA_CERTIFICATES=${CA_CERTIFICATES:-$mozilla_roots}
check_settings

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM HUP
mkdir "$work/out"
write_shared

for platform in $PLATFORMS; do
	os=${platform%/*} arch=${platform#*/}
	name=aurum-$VERSION-$os-$arch
	tree=$work/$name
	echo "building $name"
	cp -R "$work/shared" "$tree"
	GOOS=$os GOARCH=$arch packaging/licenses.sh "$tree/licenses" $programs
	GOOS=$os GOARCH=$arch $GO build $DIST_FLAGS -ldflags "$DIST_LDFLAGS -X aurum/agent.Version=$VERSION" -o "$tree/bin/" $programs
	archive "$os" "$name"
	if [ "$os" = linux ]; then
		packaging/debian/build.sh "$arch" "$tree" "$work/out"
		image_context "$arch" "$tree"
	fi
	rm -rf "$tree"
done

(cd "$work/out" && sha256sum aurum* >SHA256SUMS)
rm -rf dist
mv "$work/out" dist
ls -d dist/*
