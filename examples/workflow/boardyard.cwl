cwlVersion: v1.2
class: CommandLineTool
label: Run an experiment in a Boardyard lab
doc: |
  Submits an experiment, waits for its end, and fetches its results, exports and artifacts.
  The token is no input, because a runner writes its inputs into logs and provenance. The step finds the lab as the
  boardyard command does on this account, or by the folder `home`.

requirements:
  InitialWorkDirRequirement:
    listing:
      - {entryname: inputs.json, entry: $(inputs)}
  NetworkAccess: {networkAccess: true}
  # A measurement is no function of its inputs, so it must never come from a cache.
  WorkReuse: {enableReuse: false}

baseCommand: [boardyard, cwl, step, inputs.json]

inputs:
  experiment:
    type: [File, string]
    doc: The experiment's file, or the name of a built-in one such as examples/compression.
  files:
    type: ["null", File, Directory, {type: array, items: [File, Directory]}]
    doc: Put beside the experiment's file under their base names, for `workload.files` and `key=@path` to name.
  params:
    type: Any?
    doc: A mapping that pins parameters. A File or Directory is sent along, and its path on the board is passed.
  set:
    type: ["null", string, "string[]"]
    doc: More pins, each as `key=value`.
  exports:
    type: string[]
    default: []
    doc: Formats in which to export the experiment, such as csv, parquet, junit, bencher, html or crate.
  run_exports:
    type: string[]
    default: []
    doc: Formats in which to export each run that passed, such as csv, parquet, hdr or perfetto.
  trace:
    type: string?
    doc: The trace of `run_exports`, if not the main one.
  fetch_artifacts:
    type: boolean
    default: true
  must_pass:
    type: boolean
    default: true
    doc: Whether the step fails unless all runs and checks pass.
  home:
    type: string?
    doc: The absolute path of a folder with client.json or login.json, as BOARDYARD_HOME would give it.

# The step names these in cwl.output.json.
outputs:
  id:
    type: string
    doc: The experiment's id in the lab.
  passed:
    type: boolean
    doc: All runs and checks passed.
  results:
    type: File
    doc: results.json, the document of `boardyard results --json`.
  exported:
    type: File[]
    doc: One file for each of `exports`, in their order.
  runs_exported:
    type: File[]
    doc: For each run that passed, one file for each of `run_exports`.
  artifacts:
    type: Directory
    doc: A folder `runs`, in which `runs/N/` has the artifacts of run N of the results, from 0.
