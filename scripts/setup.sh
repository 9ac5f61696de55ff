#!/bin/sh
# setup.sh PACKAGE...   installs those of these Debian packages that are missing.
set -eu

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    cat <<END
Nothing was installed: \`make setup\` knows only Debian and Ubuntu. Here, install what you lack of
a C11 compiler, pkg-config, Lua 5.4 with its headers, and the Lua libraries:

    luarocks --lua-version 5.4 install NAME     for argparse and lpeg (to test: dkjson, luaunit, luafilesystem)

The whole list, under Debian's names: $*
END
    exit 0
fi

missing=
for package; do
    case $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) in
    "installed "* | *" installed "*) ;;
    *) missing="$missing $package" ;;
    esac
done
[ -n "$missing" ] || exit 0

as_root=
if [ "$(id -u)" != 0 ]; then
    as_root=sudo
    if ! command -v sudo >/dev/null; then
        echo "Some packages are missing. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi

echo "Installing:$missing"
# One unreachable source fails the update, yet the others may well hold what is needed.
$as_root apt-get -qq update || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=120 install --no-install-recommends $missing
