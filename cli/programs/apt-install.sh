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

services_before=$(ls /etc/init.d 2>/dev/null || true)

# One unreachable source fails the update, though the others may hold all that is needed.
apt-get -qq update || true
apt-get -qq -y -o DPkg::Lock::Timeout=120 --no-install-recommends install "$@" >/dev/null

# A service need not be named after its package: php-fpm brings php8.2-fpm.
for service in "$@" $(ls /etc/init.d 2>/dev/null | grep -vxF "$services_before"); do
  if [ -e "/etc/init.d/$service" ]; then update-rc.d "$service" disable; fi
  if [ -e "/lib/systemd/system/$service.service" ] && command -v systemctl >/dev/null; then
    systemctl --quiet disable "$service"
  fi
done
