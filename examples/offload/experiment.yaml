# What does a client save by having a service sort its numbers, and what does it lose in latency?
#
#   boardyard run examples/offload --wait
#
# Each run takes two boards. Between virtual boards the network costs next to nothing, and energy is modelled.
name: offloading a sort
roles:
  client:
    workload:
      files: [build/offload]  # made from offload.c by `make setup`
      run: build/offload "$sorted_by" "$BOARDYARD_ADDRESS_SERVER" "$numbers" "$batches"
  server:
    service: true
    workload:
      files: [build/offload]
      run: build/offload serve "$BOARDYARD_ADDRESS_SERVER"
params:
  sorted_by: [client, service]
  numbers: [20000]
  batches: [100]
repeat: 3
timeout: 60s
plots:
  - {kind: bars, metric: [client/energy, server/energy], by: sorted_by, title: Where the energy goes}
  - {kind: cdf, trace: client/latency, by: sorted_by, title: Time to sort a batch}
