# How late does a timer wake a thread, on an idle core and on one that other threads keep busy?
#
#   boardyard run examples/wakeup --wait
#
# Virtual boards share their host's cores, so whatever else runs there shows in these figures too.
name: timer wake-up latency
workload:
  files: [build/wakeup]  # made from wakeup.c by `make setup`
  run: build/wakeup "$period_us" "$wakeups" "$busy_threads"
params:
  busy_threads: [0, 2]
  period_us: [1000]
  wakeups: [2000]
repeat: 4
timeout: 60s
plots:
  - {kind: tail, trace: latency, by: busy_threads, log: true, title: How late the thread wakes}
  - {kind: bars, metric: [latency.p50, latency.p99], by: busy_threads, log: true}
