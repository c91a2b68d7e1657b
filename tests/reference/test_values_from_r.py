"""Each line of the .jsonl files here is a call, and what R gives for it.

The values come from R's stats, vcd 1.4-11, vcdExtra 0.8-2, ca 0.71.1, caret 6.0-93 and pROC 1.18,
or from the definition where docs/coming-from-r.md lists a departure.
"""

import json
from functools import reduce
from pathlib import Path

import numpy as np
import pytest

import crosstile as ct

CASES = [
    json.loads(line)
    for file in sorted(Path(__file__).parent.glob("*.jsonl"))
    for line in file.read_text().splitlines()
]


def result_of(case):
    function, options = getattr(ct, case["call"]), dict(case["kwargs"] or {})
    if "args" in case:
        return function(*case["args"], **options)
    levels = case["table"]["levels"]
    if case["call"] == "goodfit":
        levels = {name: [*map(int, values)] for name, values in levels.items()}
    table = ct.Table(np.reshape(case["table"]["counts"], [*map(len, levels.values())]), levels)
    return function(data=table, **options) if case["call"] == "confusion" else function(table, **options)


def part(value, name):
    return value[name] if name in getattr(value, "keys", tuple)() else getattr(value, name)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_agrees_with_r(case):
    result = result_of(case)
    for key, expected in case["expect"].items():
        comparison, _, path = key.rpartition(":")
        wanted, found = np.asarray(expected, float), np.asarray(reduce(part, path.split("."), result), float)
        if comparison == "head":
            found = found[: len(wanted)]
        if comparison == "axes":  # An axis may point either way.
            found = found[:, : wanted.shape[1]]
            found = found * np.sign(np.sum(found * wanted, axis=0))
        exact_p = path.endswith("pvalue") and case["atol"] <= 1e-5
        rtol, atol = (1e-3, 1e-300) if exact_p else (case["rtol"], case["atol"])
        np.testing.assert_allclose(found.ravel(), wanted.ravel(), rtol, atol, err_msg=path)
