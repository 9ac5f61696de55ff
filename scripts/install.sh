#!/bin/sh
# install.sh install|uninstall DIRECTORY PLACE:FILE[:NAME]...   for scripts/make/install.mk.
set -eu
umask 022
action=$1 directory=$2
shift 2

for entry; do
    entry=${entry#*:}
    file=${entry%%:*}
    case $entry in
    *:*) target=$directory/${entry#*:} ;;
    *) target=$directory/${file##*/} ;;
    esac
    # Writing over a library in place would crash the programs that are running it.
    rm -f "$target"
    folder=${target%/*}
    if [ "$action" = uninstall ]; then
        # Only folders named for nimber, and those inside them, are its own.
        while case ${folder#"${directory%/*}"}/ in */nimber/*) true ;; *) false ;; esac &&
            rmdir "$folder" 2>/dev/null; do
            folder=${folder%/*}
        done
        continue
    fi
    mkdir -p "$folder"
    if [ -L "$file" ]; then
        ln -s "$(readlink "$file")" "$target"
    elif [ -x "$file" ]; then
        install -m 755 "$file" "$target"
    else
        install -m 644 "$file" "$target"
    fi
done
