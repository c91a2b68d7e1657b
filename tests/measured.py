"""Frames of measurements with a class."""

import numpy as np
import pandas as pd
from sklearn.datasets import load_iris

SEPALS = ["sepal length (cm)", "sepal width (cm)"]


def iris():
    flowers = load_iris(as_frame=True)
    return flowers.data.assign(species=flowers.target_names[flowers.target])


def two_irises():
    return iris().query("species != 'setosa'")


def clouds(rows, features, classes, seed=0):
    """Columns x0, x1... and overlapping classes g0, g1... in `group`."""
    random, codes = np.random.default_rng(seed), np.arange(rows) % classes
    values = random.normal(size=(rows, features)) * (1 + codes[:, None] / 3)
    values += random.normal(size=(classes, features))[codes] * 1.5
    return pd.DataFrame(values).add_prefix("x").assign(group=[f"g{code}" for code in codes])
