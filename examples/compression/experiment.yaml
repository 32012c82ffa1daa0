# What does each gzip level cost in energy, and what does it save in bytes?
#
#   boardyard run examples/compression --wait
#   boardyard run examples/compression --wait --set input=@my-file-or-folder
name: gzip levels
workload:
  setup: |
    if [ "$input" = /usr/bin ]; then
      echo "Taking the first 8 MB of the board's own programs"
      find /usr/bin/ -type f -perm -004 | LC_ALL=C sort |
        tar -cf - -T - 2>/dev/null | head -c 8000000 > "$TMPDIR/original"
    elif [ -d "$input" ]; then
      tar -cf "$TMPDIR/original" -- "$input"
    else
      cat < "$input" > "$TMPDIR/original"
    fi
  run: |
    cd "$TMPDIR"
    bytes=$(wc -c < original)

    sleep 0.4  # the pauses show the idle level in the power trace; compress.energy leaves them out
    probe begin compress
    gzip "-$level" < original > compressed
    probe end compress "$bytes"
    sleep 0.4

    probe begin verify
    gzip -d < compressed | cmp - original
    probe end verify

    size=$(wc -c < compressed)
    probe metric size "$size" B
    probe metric ratio "$(awk "BEGIN { print $bytes / $size }")"
    echo "Level $level made $size bytes of $bytes, and they decompress to the original"
params:
  level: [1, 6, 9]
  input: [/usr/bin]
repeat: 3
timeout: 10min
checks:
  - name: every level shrinks the programs
    metric: ratio
    of: {input: /usr/bin}  # so it is skipped for your own input, which may be compressed already
    every_run: true
    at_least: 1.1
plots:
  - {kind: bars, metric: compress.energy, by: level, title: Energy to compress}
  - {kind: scatter, x: size, metric: compress.energy, by: level, title: What smaller files cost}
  - {kind: lines, trace: power, by: level}
