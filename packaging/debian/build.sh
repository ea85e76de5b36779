#!/bin/sh
# build.sh ARCH TREE FOLDER writes into FOLDER the Debian package of TREE, which is an unpacked archive.
set -eu
umask 022
arch=$1 tree=$2 out=$3
here=$(dirname "$0")
version=$("$here/version.sh" "$VERSION")
maintainer=${MAINTAINER:-$(git log -1 --format='%an <%ae>' 2>/dev/null || echo "$(id -un) <$(id -un)@localhost>")}

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
doc=$root/usr/share/doc/aurum

install -D -m 755 -t "$root/usr/bin" "$tree"/bin/*
install -D -m 644 -t "$root/etc/aurum" "$here/aurum.yaml"
install -D -m 644 -t "$root/lib/systemd/system" "$here/aurum.service"
install -D -m 644 "$tree/completions/aurumctl.bash" "$root/usr/share/bash-completion/completions/aurumctl"
install -D -m 644 "$tree/completions/aurumctl.zsh" "$root/usr/share/zsh/vendor-completions/_aurumctl"
install -D -m 644 -t "$root/usr/share/fish/vendor_completions.d" "$tree/completions/aurumctl.fish"
install -D -m 644 "$here/lintian-overrides" "$root/usr/share/lintian/overrides/aurum"
install -D -m 644 -t "$doc" "$here/copyright" "$tree/README.md" "$tree/CHANGELOG.md"
cp -R "$tree/docs" "$tree/examples" "$tree/licenses" "$doc/"
gzip -9n >"$doc/changelog.gz" <<END
aurum ($version) unstable; urgency=medium

  * Built from version $VERSION.

 -- $maintainer  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
END

install -D -m 755 -t "$root/DEBIAN" "$here/postinst" "$here/prerm" "$here/postrm"
echo /etc/aurum/aurum.yaml >"$root/DEBIAN/conffiles"
(cd "$root" && find lib usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
cat >"$root/DEBIAN/control" <<END
Package: aurum
Version: $version
Architecture: $arch
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root" | cut -f 1)
Depends: adduser, init-system-helpers (>= 1.54~), procps
Recommends: ca-certificates
Section: database
Priority: optional
Description: find data across databases and files, and how it joins
 Aurum profiles the tables of a site, and builds a graph of the columns that
 look alike and the keys that join them. This package holds the agent, aurumd,
 with its web catalog and systemd unit, and the client, aurumctl.
END

dpkg-deb --root-owner-group -Zxz -z2 --build "$root" "$out/aurum_${version}_$arch.deb" >/dev/null
