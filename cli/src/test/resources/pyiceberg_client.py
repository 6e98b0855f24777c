"""PyIceberg as a client of REST catalogs, with the arguments and answers of SparkClient.java."""

import sys
import traceback
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyiceberg.catalog.rest import RestCatalog


def show(value):
    """Text that tells all values apart, NaN and times past Python's range among them."""
    kind = value.type
    if not value.is_valid:
        return "null"
    if pa.types.is_struct(kind):
        return "{" + ",".join(f"{field.name}={show(value[field.name])}" for field in kind) + "}"
    if pa.types.is_map(kind):
        return "<" + ",".join(sorted(f"{show(entry[0])}={show(entry[1])}" for entry in value.values)) + ">"
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return "[" + ",".join(map(show, value.values)) + "]"
    if pa.types.is_timestamp(kind):
        return f"{value.value} {kind.unit} {kind.tz is not None}"
    if pa.types.is_date(kind):
        return f"day {value.value}"
    return repr(value.as_py())


def rows(table):
    columns = [[show(value) for value in column] for column in table.columns]
    return [",".join(table.column_names)] + sorted("|".join(row) for row in zip(*columns))


def read(catalog, file):
    expected = rows(pq.read_table(file))
    actual = rows(catalog.load_table(("default", file.stem)).scan().to_arrow())
    if actual == expected:
        return "right"
    return f"wrong: {[row for row in actual if row not in expected]} for {[row for row in expected if row not in actual]}"


def write_native(catalog):
    first = pa.table({"id": [1, 2, 4], "name": ["a", "b", "a"]})
    catalog.create_namespace("made")
    with catalog.create_table_transaction("made.draft", first.schema) as staged:
        staged.append(first)
    table = catalog.create_table("made.t", first.schema)
    table.append(catalog.load_table("made.draft").scan().to_arrow())
    table.delete("id = 4")
    table.append(pa.table({"id": [3], "name": ["c"]}))
    written = catalog.load_table("made.t").scan().to_arrow().sort_by("id")
    return " ".join(f"{row['id']}{row['name']}" for row in written.to_pylist())


def write_mirror(catalog):
    return catalog.load_table("default.source").append(pa.table({"id": [9]}))


def answer(work, *arguments):
    try:
        return " ".join(str(work(*arguments)).split())
    except Exception as error:
        traceback.print_exc()
        return " ".join(f"failed: {type(error).__name__}: {error}".split())


def main(answers, expected, token, endpoint, *catalogs):
    with open(answers, "w", encoding="utf-8") as out:
        for name, uri in (catalog.split("=", 1) for catalog in catalogs):
            # The server sends these too. They keep the test on loopback if it ever fails to.
            loopback = {"s3.endpoint": endpoint, "s3.region": "us-east-1"}
            planning = {"rest-scan-planning-enabled": str(name == "planned")}
            catalog = RestCatalog(name, uri=uri, token=token, **loopback, **planning)
            for file in sorted(Path(expected).iterdir()):
                print(name, f"read {file.stem}", answer(read, catalog, file), sep="\t", file=out)
            if name == "planned":
                continue
            print(name, "write native", answer(write_native, catalog), sep="\t", file=out)
            print(name, "write mirror", answer(write_mirror, catalog), sep="\t", file=out)


main(*sys.argv[1:])
