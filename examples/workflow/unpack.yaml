name: unpack
workload:
  files: [runs/0/corpus.gz]  # the artifact of the step before
  run: |
    probe begin unpack
    gzip -dc runs/0/corpus.gz > corpus
    probe end unpack
    probe metric size "$(wc -c < corpus)" B
repeat: 3
