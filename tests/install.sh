#!/bin/sh
# Clones the last commit, installs from the clone and makes its packages. With the clone deleted, a
# user who is not root then runs each of the three. It installs and purges the .deb, so it needs
# root or sudo, and a machine where Warpaint's .deb is not installed.
set -eu
checkout=$(dirname "$(realpath "$0")")/..
root=$(mktemp -d)
chmod 755 "$root"
cd "$root"
home="$root/my home"

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

as_user() {
    set -- env -i PATH="$home/.local/bin:$PATH" HOME="$home" LC_ALL=C.UTF-8 "$@"
    if [ "$(id -u)" -eq 0 ]; then setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"; else "$@"; fi
}

hand_over() {
    [ "$(id -u)" -ne 0 ] || chown -R nobody "$@"
}

quietly() {
    "$@" >"$root/log" 2>&1 || { cat "$root/log"; exit 1; }
}

new_home() {
    rm -rf "$home"
    mkdir "$home"
    hand_over "$home"
}

# Any arguments are variables for it.
check() {
    quietly as_user "$@" sh "$root/try-installed.sh" cpu
}

assert_nothing_left() {
    left=$(find "$@" -iname '*warpaint*')
    [ -z "$left" ] || { echo "Left behind: $left"; exit 1; }
}

! dpkg-query -W warpaint >/dev/null 2>&1 || { echo "Warpaint's .deb is installed; remove it first."; exit 1; }
trap 'dpkg-query -W warpaint >/dev/null 2>&1 && as_root dpkg --purge warpaint; rm -rf "$root"' EXIT

# On Debian 12, GIMP 3 is a copy of what ./run test has unpacked, where that user can reach it.
gimp3=
if [ -e "$checkout/build-gimp3/etc/settled" ]; then
    gimp3=$root/gimp3
    cp -a "$checkout/build-gimp3" "$gimp3"
    "$gimp3/enter" true
fi

git clone -q "file://$checkout" clone
cp clone/tests/try-installed.sh .
quietly env GIMP3_ROOT="$gimp3" WARPAINT_MESON_OPTIONS="-Dgpu_architectures=75,120" clone/run package
mv clone/dist .
hand_over clone
new_home
set -- GIMP2_DIRECTORY="$home/my profile" GIMP3_DIRECTORY="$home/my other" GIMP3_ROOT="$gimp3" XDG_DATA_HOME="$home/my data"
quietly as_user "$@" WARPAINT_MESON_OPTIONS="-Dcuda=disabled -Dtests=false" clone/run install
cp clone/run .
rm -rf clone
check "$@"
test -f "$home/my data/doc/warpaint/docs/filters.md"
quietly as_user ./run uninstall
assert_nothing_left "$home"
echo "A build from a clone installs, runs and uninstalls."

new_home
tar -xf dist/*.tar.xz
quietly as_user GIMP3_ROOT="$gimp3" warpaint-*/install
quietly as_user GIMP3_ROOT="$gimp3" warpaint-*/install
quietly as_user "$home/.local/lib/warpaint/uninstall"
rmdir "$home"
new_home
quietly as_user GIMP3_ROOT="$gimp3" warpaint-*/install
rm -r warpaint-*/
check GIMP3_ROOT="$gimp3"
ldd "$home/.local/lib/warpaint/warpaint-command" | grep -qF "$home/.local/lib/warpaint/libwcs.so"
quietly as_user "$home/.local/lib/warpaint/uninstall"
assert_nothing_left "$home"
echo "The archive installs, runs and uninstalls."

new_home
quietly as_root dpkg --install dist/*.deb
check
quietly as_root dpkg --purge warpaint
assert_nothing_left "$home" /usr/bin /usr/lib /usr/share
echo "The .deb installs, runs and uninstalls."
