# The upsert tables of ingest.sql, into replicas that have no equality deletes.
catalog:
  staging:
    type: hadoop
    warehouse: file:///tmp/shop/staging
  share:
    type: sql
    uri: sqlite:////tmp/shop/share.db
    warehouse: file:///tmp/shop/share

replications:
  - source: staging.shop.*
    target: share.shop
    equality-deletes: resolve
    interval: 1s
