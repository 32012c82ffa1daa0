# How many Cortex-M3 instructions does an A32 instruction cost, in each mode of the translator?
#
#   boardyard run transkernel/overhead --wait
#   boardyard run transkernel/overhead --set program=suspend --wait
#
# These are executed instructions, counted exactly on QEMU. The paper's figures are cycles of real processors.
name: transkernel overhead
board: {tags: [qemu, mps2-an385]}
workload:
  use: transkernel
  firmware: build/$program-$mode.elf
params:
  mode: [baseline, registers, full]
  program: [interpreter, sort, rbtree, recursion, json, format, suspend, paths, compress, crc, sha256, matrix]
timeout: 2 min
checks:
  - {name: every run ends as the native run does, metric: mismatches, every_run: true, at_most: 0}
  - name: over all programs, full mode takes at most 1.35 host instructions for each
    metric: host_instructions
    per: guest_instructions
    of: {mode: full}
    total: program
    every_run: true
    at_most: 1.35
    reference: {value: 2.7, label: "The paper, in cycles and not instructions"}
  - name: no program takes more than 2
    metric: overhead
    of: {mode: full}
    every_run: true
    at_most: 2
    reference: {value: 2.7, label: "The paper, in cycles and not instructions"}
  - name: the baseline takes at least 5 times as many
    metric: host_instructions
    of: {mode: baseline}
    over: {mode: full}
    total: program
    every_run: true
    at_least: 5
    reference: {value: 5.2, label: "The paper, in cycles and not instructions"}
  - {name: code grows by at most half, metric: code_growth, of: {mode: full}, every_run: true, at_most: 1.5}
  - {name: the translator is under 64 KB, metric: translator_bytes, every_run: true, at_most: 64 kB}
plots:
  - {kind: bars, metric: overhead, x: program, by: mode, title: Warm host instructions for each guest instruction}
  - {kind: bars, metric: overhead, x: program, where: {mode: full}, title: The same in full mode}
  - {kind: bars, metric: code_growth, x: program, by: mode, title: Bytes of host code for each of the guest}
  - {kind: bars, metric: translation_cost, x: program, by: mode, title: Instructions to translate one}
  - kind: bars
    metric: [rules.side_effect, rules.constant, rules.shift, rules.no_counterpart, rules.register]
    x: program
    where: {mode: full}
    title: Translated instructions that needed amendments
  - {kind: lines, trace: overhead, by: mode, where: {program: suspend}, title: Overhead over time in suspend}
