# A Cortex-M gets an image for each program and mode, and a Linux board the power model.
targets: [cortex-m, x86-64, aarch64, armv7]
toolchains: [c, python]
requirements: requirements.lock
build: |
  make --silent --jobs="$(nproc)" BUILD=work TOOLCHAIN="$(dirname "$(command -v cc)")"
  mkdir build
  if [ "$ARCHITECTURE" = cortex-m ]; then mv work/images/* build; else mv work/what-if build; fi
outputs: [build]
