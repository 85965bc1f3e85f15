"""Prints {path: ["name first-last", ...]} for the standard library, as JSON."""
import ast
import json
import pathlib
import sys
import sysconfig
import warnings

warnings.simplefilter("ignore")
found = {}
for path in sorted(pathlib.Path(sysconfig.get_path("stdlib")).rglob("*.py")):
    if "site-packages" in path.parts:
        continue
    try:
        tree = ast.parse(path.read_text(encoding="utf-8"))
    except (SyntaxError, ValueError):
        continue  # Test data in other encodings, or wrong on purpose.
    found[str(path)] = [
        f"{node.name} {node.lineno}-{node.end_lineno}"
        for node in ast.walk(tree)
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
    ]
json.dump(found, sys.stdout)
