"""How often ct.error_slices reports a finding on noise, and how often it finds a planted slice.

python -m benchmarks.slice_simulation [RUNS]
"""

import sys

import numpy as np
import pandas as pd

import crosstile as ct

PLANTED = "age > 54 and site = C"
AGE_BINS = {"age": [18, 36, 54, 72, 90]}


def features(random, rows):
    """Numeric, related, rare and gappy features."""
    age = random.integers(19, 91, rows)
    return pd.DataFrame(
        {
            "age": age,
            "site": random.choice(list("ABCDE"), rows),
            "tenure": age + random.normal(0, 5, rows),
            "income": np.where(random.random(rows) < 0.1, np.nan, random.lognormal(10, 1, rows)),
            "town": pd.Series(random.zipf(1.5, rows).clip(max=30)).astype(str),
            "member": random.random(rows) < 0.2,
        }
    )


def search(seed, rows, errors, planted=None, pair=True, **options):
    """One search, where the chance of an error is `errors`, or `planted` in the planted slice."""
    random = np.random.default_rng(seed)
    frame, actual = features(random, rows), random.random(rows) < 0.3
    chance = np.where(((frame.age > 54) | (not pair)) & (frame.site == "C"), planted or errors, errors)
    return ct.error_slices(actual, actual ^ (random.random(rows) < chance), frame, bins=AGE_BINS, **options)


def main(runs=1000):
    print(f"| Noise, {runs:,} runs each | Runs with a finding |\n|---|--:|")
    for rows, errors, options in [
        (300, 0.2, {}),
        (2_000, 0.2, {}),
        (2_000, 0.01, {"min_size": 5}),
        (2_000, 0.2, {"rate": "fnr"}),
        (2_000, 0.2, {"depth": 1}),
        (20_000, 0.1, {}),
    ]:
        share = np.mean([search(seed, rows, errors, **options).pvalue < 0.05 for seed in range(runs)])
        settings = "".join(f", {name}={value!r}" for name, value in options.items())
        print(f"| {rows:,} rows, {errors:.0%} errors{settings} | {share:.1%} |", flush=True)
    runs //= 5
    print(f"\n| Planted among 10% errors, {runs:,} runs each | Found | Ranked first |\n|---|--:|--:|")
    for rows, planted, label in [
        (2_000, 0.2, "site = C"),
        (2_000, 0.2, PLANTED),
        (2_000, 0.3, PLANTED),
        (20_000, 0.15, PLANTED),
    ]:
        found = [
            search(seed, rows, 0.1, planted, label == PLANTED).findings["slice"].tolist()
            for seed in range(runs)
        ]
        among, first = np.mean([(label in labels, labels[:1] == [label]) for labels in found], axis=0)
        print(f"| {rows:,} rows, {label}: {planted:.0%} | {among:.1%} | {first:.1%} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
