"""The error for a missing optional dependency."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def models_extra() -> Iterator[None]:
    """Wrap imports of scikit-learn and statsmodels, so that a missing one says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {error.name}, from crosstile's extra 'models'. "
            "Install it with: pip install scikit-learn statsmodels"
        ) from error
