about    := inline arm64 assembly that leaves by a jump
style    := 27348b h
arch     := aarch64
native   := yes
# Elsewhere it is built and tested under emulation, and never timed.
cross_cc       := aarch64-linux-gnu-gcc
emulator       := qemu-aarch64 -L /usr/aarch64-linux-gnu
cross_packages := gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
