# Installs the packages given as arguments, and leaves none of their system services running or enabled.
set -eu
export DEBIAN_FRONTEND=noninteractive PATH="$PATH:/usr/sbin:/sbin"
umask 022

# Debian's packages ask this program whether they may start their service.
policy=/usr/sbin/policy-rc.d
restore_policy() {
  rm -f "$policy"
  if [ -e "$policy.before-proximity" ]; then mv "$policy.before-proximity" "$policy"; fi
}
if [ -e "$policy" ] && ! grep -q 'Written by Proximity' "$policy"; then mv "$policy" "$policy.before-proximity"; fi
trap restore_policy EXIT
trap 'exit 1' INT TERM HUP
printf '#!/bin/sh\n# Written by Proximity for the length of one install.\nexit 101\n' >"$policy"
chmod 755 "$policy"

# One unreachable source fails the update, though the others may hold all that is needed.
apt-get -qq update || true
apt-get -qq -y -o DPkg::Lock::Timeout=120 --no-install-recommends install "$@" >/dev/null

for package in "$@"; do
  if [ -e "/etc/init.d/$package" ]; then update-rc.d "$package" disable; fi
  if [ -e "/lib/systemd/system/$package.service" ] && command -v systemctl >/dev/null; then
    systemctl --quiet disable "$package"
  fi
done
