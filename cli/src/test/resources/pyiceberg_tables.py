"""Scans a table for each line of its input, METADATA|COLUMNS|FILTER, and answers with a line of rows."""

import sys

import pyarrow as pa
from pyiceberg.table import StaticTable


def values(column):
    """Python's own times have no nanoseconds."""
    return (column.cast(pa.string()) if column.type == pa.timestamp("ns") else column).to_pylist()


for line in sys.stdin:
    metadata, columns, condition = line.rstrip("\n").split("|")
    scan = StaticTable.from_metadata(metadata).scan(row_filter=condition, selected_fields=tuple(columns.split(",")))
    rows = zip(*map(values, scan.to_arrow().columns))
    print(" ".join(sorted(",".join(map(str, row)) for row in rows)), flush=True)
