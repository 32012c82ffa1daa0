# Does this board's meter see its load, and do regions land where they belong?
#
#   boardyard run calibration/meter --wait
#
# Expect rest.power < half.power < integer.power, and before.power = after.power = rest.power.
name: meter check
workload:
  use: calibration
repeat: 3
timeout: 60s
plots:
  - {kind: bars, metric: [rest.power, half.power, integer.power, before.power, after.power], title: Power in each region}
  - {kind: lines, trace: power}
