"""Reads Delta tables with delta-rs. Takes triples of a table, a query on `t`, and a Parquet file for the result."""

import os
import sys

import pyarrow
import pyarrow.parquet
from deltalake import DeltaTable, QueryBuilder

arguments = sys.argv[1:]
for table, query, result in zip(arguments[0::3], arguments[1::3], arguments[2::3]):
    rows = QueryBuilder().register("t", DeltaTable(table)).execute(query).read_all()
    pyarrow.parquet.write_table(pyarrow.table(rows), result)
# Its threads can abort an orderly exit.
os._exit(0)
