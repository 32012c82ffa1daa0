cwlVersion: v1.2
class: Workflow
doc: |
  Compresses a file on a board, then measures unpacking what that made. With a lab up, in this folder:
    cwltool --outdir /tmp/answers workflow.cwl --corpus workflow.cwl

requirements:
  StepInputExpressionRequirement: {}

inputs:
  corpus: File
  params: {type: Any, default: {level: 6}}

steps:
  pack:
    run: boardyard.cwl
    in:
      experiment: {default: {class: File, location: pack.yaml}}
      files: corpus
      set: {valueFrom: corpus=@$(inputs.files.basename)}
      params: params
      exports: {default: [csv]}
    out: [exported, artifacts]
  unpack:
    run: boardyard.cwl
    in:
      experiment: {default: {class: File, location: unpack.yaml}}
      files: pack/artifacts
      exports: {default: [csv, junit]}
      run_exports: {default: [perfetto]}
    out: [results, exported, runs_exported]

outputs:
  packing: {type: "File[]", outputSource: pack/exported}
  unpacking: {type: "File[]", outputSource: unpack/exported}
  traces: {type: "File[]", outputSource: unpack/runs_exported}
  results: {type: File, outputSource: unpack/results}
