#!/bin/sh
# version.sh VERSION prints the output of `git describe` as a version that dpkg orders by age.
set -eu
case ${1#v} in
[0-9]*.[0-9]*) echo "${1#v}" | sed -E 's/-([0-9]+)-g([0-9a-f]+)/+\1.g\2/; s/-dirty$/+dirty/; s/-/~/g' ;;
*) echo "0~$(date -u -d "@$SOURCE_DATE_EPOCH" +%Y%m%d%H%M%S).$1" | tr - . ;;
esac
