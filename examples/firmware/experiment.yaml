# How much time does a larger table save a microcontroller's checksum?
#
#   boardyard run examples/firmware --wait
#
# It runs on the demo's Cortex-M3, which needs qemu-system-arm. The emulator gives every instruction the same time, so
# these durations compare counts of instructions, and the same image always gives the same figure.
name: CRC-32 tables on a Cortex-M3
board: {tags: [mps2-an385]}
workload:
  files: [crc.c]
  build: |
    board=$PROBE_DIR/bare/mps2-an385
    for bits in 1 4 8; do
      $CC -std=c23 -DBITS=$bits -I"$PROBE_DIR/include" -I"$board" -T "$board/link.ld" \
        crc.c "$board/board.c" "$PROBE_DIR/lib/libprobe.a" -o crc-$bits.elf
    done
  firmware: crc-$bits.elf
params:
  bits: [1, 4, 8]
repeat: 5
timeout: 2min
checks:
  - name: a table for each byte halves the time
    metric: checksum.duration
    of: {bits: 8}
    over: {bits: 1}
    at_most: 0.5
  - {name: the table fits in 1 KiB, metric: table, every_run: true, at_most: 1 KiB}
plots:
  - {kind: bars, metric: checksum.duration, by: bits, title: Time to sum the packets}
  - {kind: scatter, x: table, metric: checksum.duration, by: bits, title: What a larger table buys}
