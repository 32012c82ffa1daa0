name: pack
workload:
  run: |
    mkdir -p artifacts
    gzip -c "-$level" "$corpus" > artifacts/corpus.gz
    probe metric size "$(wc -c < artifacts/corpus.gz)" B
