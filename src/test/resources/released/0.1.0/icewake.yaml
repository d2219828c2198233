replications:
  - source: released://lake/orders
    target: released://lake/new-files
    dry-run: true
    debug: false
    once: true
    interval: 30s
    mode: files
    equality-deletes: resolve
    format-version: 3
    on-schema-change: fail
    to-snapshot: 756069978032696627
    pin: backup
    resync: true
    expire-snapshots: false
    no-compact: true
    retry-for: 1m
    parallelism: 2
    metrics-port: 0
    metrics-host: 127.0.0.1
    web-ui: true
  - source: released://lake/orders
    target: released://lake/new-rows
    key: id
    where: amount >= 10
    columns: [id, region, amount]
    partition-by: bucket(2, id)
    file-format: orc
    read-compactions: true
    branch: main
    compact-commits: 10
    compact-interval: 5m
  - source: released://lake/or*
    target: released://lake/new-folder
    exclude: [tmp_*, scratch]
