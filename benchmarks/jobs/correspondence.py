"""Multiple correspondence analysis against prince, and the explorers from slider to paint."""

from importlib.util import find_spec

import numpy as np
import pandas as pd

import crosstile as ct
from benchmarks.harness import Row, timed
from benchmarks.sliders import bench


def survey(rows, columns, levels=5):
    """Answers that share one hidden trait."""
    random = np.random.default_rng(0)
    leanings = random.normal(size=(rows, 1)) + random.normal(size=(rows, columns))
    codes = np.digitize(leanings, np.linspace(-1.5, 1.5, levels - 1))
    answers = [f"answer {i}" for i in range(levels)]
    return pd.DataFrame({f"Q{k}": pd.Categorical.from_codes(codes[:, k], answers) for k in range(columns)})


def timed_in_prince(frame):
    if not find_spec("prince"):
        return None
    import prince

    return timed(lambda: prince.MCA(n_components=2).fit(frame))


def analyses():
    answers = survey(200_000, 10)
    for job, frame, faster in [
        ("MCA of 200,000 × 10, categorical", answers, 50),
        ("MCA of 200,000 × 10, text", answers.astype(str), 50),
        ("MCA of 50,000 × 30, categorical", survey(50_000, 30, 8), None),
    ]:
        yield Row(job, timed(lambda frame=frame: ct.mca(frame)), "prince", timed_in_prince(frame), faster)


def run():
    yield from analyses()
    with bench() as sliders:
        stacked = "ct.ca(ct.datasets.hair_eye(), columns='Eye').explore()"
        yield from sliders.rows("CA explorer", stacked, ["Stacking", "Axes", "Stratum"], 2)
        yield from sliders.rows(
            "MCA explorer", "ct.mca(ct.datasets.titanic()).explore()", ["Axes", "Stratum"], 2
        )
