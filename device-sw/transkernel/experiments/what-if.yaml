# When does offloading save energy? The paper's Figure 3.7, from its power model. Every figure is modelled.
#
#   boardyard run transkernel/what-if --wait
#
# dbt_overhead is the Cortex-M3's cycles for each of the Cortex-A9's, and core_usage_percent the share of the native
# phase in which the A9 is busy. The model is calibrated to break even at 3.5 and 100%, so no check tests that point.
name: transkernel what-if (modelled)
board: {tags: [linux]}
workload:
  use: transkernel
  run: build/what-if
params:
  dbt_overhead: [1, 1.4, 2, 2.7, 3.5, 5.2, 7, 10, 13.9]
  core_usage_percent: [20, 40, 60, 80, 100]
timeout: 60s
checks:
  - name: at 20% usage, offloading breaks even where the paper says
    metric: break_even_overhead
    of: {core_usage_percent: 20}
    every_run: true
    at_least: 5.15
    at_most: 5.25
    reference: {value: 5.2, label: Section 3.7.4 of the paper}
  # The paper does not give the usage of its own runs, so these two bound only the side of native.
  - name: the paper's overhead saves energy at any usage
    metric: relative_energy
    of: {dbt_overhead: 2.7}
    every_run: true
    at_most: 1
    reference: {value: 0.66, label: The paper's translator}
  - name: its baseline's overhead wastes energy at any usage
    metric: relative_energy
    of: {dbt_overhead: 13.9}
    every_run: true
    at_least: 1
    reference: {value: 5.1, label: The paper's baseline}
plots:
  - kind: heatmap
    metric: relative_energy
    x: dbt_overhead
    y: core_usage_percent
    log: true
    title: Modelled energy relative to native (below 1 saves)
  - kind: lines
    metric: break_even_overhead
    x: core_usage_percent
    where: {dbt_overhead: 1}
    title: Modelled overhead at which offloading breaks even
