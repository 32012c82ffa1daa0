# After `transkernel pack primes.elf` in this folder: boardyard run experiment.yaml --wait
name: primes on a Cortex-M3
board: {tags: [qemu, mps2-an385]}
workload: {firmware: primes-$mode.elf}
params: {mode: [baseline, registers, full]}
checks:
  - {name: it ends as the native run does, metric: mismatches, every_run: true, at_most: 0}
plots:
  - {kind: bars, metric: overhead, by: mode}
