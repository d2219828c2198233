"""Prints each row of the replicas, as PyIceberg reads it."""

import json

from pyiceberg.catalog import load_catalog

share = load_catalog("share", type="sql", uri="sqlite:////tmp/shop/share.db")
for name in sorted(share.list_tables("shop")):
    for row in share.load_table(name).scan().to_arrow().to_pylist():
        print(name[-1], json.dumps(row, default=str))
