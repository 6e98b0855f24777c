"""Parses a JSON list of statements with sqlglot, and prints those that it fails on or only passes over."""

import json
import sys

import sqlglot

dialect, path = sys.argv[1:]
with open(path, encoding="utf-8") as file:
    statements = json.load(file)
for statement in statements:
    try:
        trees = sqlglot.parse(statement, read=dialect)
        understood = len(trees) == 1 and not trees[0].find(sqlglot.exp.Command)
    except sqlglot.errors.SqlglotError:
        understood = False
    if not understood:
        print(statement.replace("\n", " "))
