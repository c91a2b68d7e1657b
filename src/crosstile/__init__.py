"""See categorical data and judge classifiers in a notebook."""

from importlib.util import find_spec as _find_spec

import lazy_loader

# The public names are listed in __init__.pyi; each module loads on first use.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)

# This class extends scikit-learn's. Listed without it, it would break help() and `import *`.
if not _find_spec("sklearn"):
    __all__.remove("MCATransformer")


def __dir__() -> list[str]:
    return list(__all__)
