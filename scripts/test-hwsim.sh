#!/bin/bash
# Boots Debian's kernel under QEMU and elects a leader over mac80211_hwsim radios; hwsim-guest.sh is the test.
#
#   scripts/test-hwsim.sh
#
# It needs neither root nor KVM. The guest has no network device and no disk, and sees no file of this machine.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:/usr/sbin

if [[ $(dpkg --print-architecture) != amd64 ]]; then
	echo "This test needs Debian on amd64." >&2
	exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
kernel=$scratch/kernel
guest=$scratch/guest
mkdir -p "$guest"/{bin,dev,modules,proc,sys,tmp}

# The kernel is unpacked, not installed.
package=$(apt-cache depends linux-image-amd64 | awk '$2 ~ /^linux-image-[0-9]/ { print $2; exit }')
(cd "$scratch" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package")
dpkg-deb --fsys-tarfile "$scratch"/*.deb | (mkdir "$kernel" && tar -x -C "$kernel" --wildcards \
	'*/vmlinuz-*' '*/kernel/net/*' '*/kernel/lib/*' '*/kernel/drivers/virtio/*' '*/mac80211_hwsim.ko*' \
	'*/modules.builtin*' '*/modules.order')
[[ -d $kernel/lib ]] || ln -s usr/lib "$kernel/lib"
version=${package#linux-image-}
depmod --basedir "$kernel" "$version"
order=10
modprobe --dirname "$kernel" --set-version "$version" --show-depends mac80211_hwsim |
	while read -r action module _; do
		[[ $action != insmod ]] || cp "$module" "$guest/modules/$((order++))-${module##*/}"
	done

cp "$(command -v busybox)" "$(command -v iw)" "$guest/bin"
ldd "$(command -v iw)" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory "$guest"
CGO_ENABLED=0 go build -o "$guest/bin/electsim" ./cmd/electsim
install scripts/hwsim-guest.sh "$guest/init"
(cd "$guest" && find . | cpio --quiet --create --format newc --owner 0:0) >"$scratch/initrd"

timeout --foreground 900 qemu-system-x86_64 -smp 1 -m 768 -nic none -nodefaults -display none -serial stdio -no-reboot \
	-kernel "$kernel/boot/vmlinuz-$version" -initrd "$scratch/initrd" -append 'console=ttyS0 quiet panic=-1' \
	</dev/null | tee "$scratch/console"
grep -q '^PASS' "$scratch/console"
