# How short a region can this Linux board's meter follow?
#
#   boardyard run calibration/resolution --wait
#
# Where burst.power falls below integer.power, or after.power rises above rest.power, the burst is too short for it.
name: meter resolution
board: {tags: [linux]}
workload:
  use: calibration
params:
  burst_ms: [1, 5, 20, 100]
  bursts: [10]
repeat: 3
timeout: 60s
plots:
  - kind: lines
    metric: [integer.power, burst.power, after.power, rest.power]
    x: burst_ms
    log: x
    title: Power seen in a burst and after it
