import pkgutil
import subprocess
import sys
from importlib import import_module

import crosstile as ct
from crosstile.views import View
from crosstile.widgets.explorer import Explorer


def test_every_public_name_and_view_resolves():
    assert all(getattr(ct, name).__doc__ for name in ct.__all__)
    modules = [import_module(found.name) for found in pkgutil.walk_packages(ct.__path__, "crosstile.")]
    classes = {value for module in modules for value in vars(module).values() if isinstance(value, type)}
    views = [view for cls in classes for view in vars(cls).values() if isinstance(view, View)]
    assert views and all(callable(pkgutil.resolve_name(view.target)) for view in views)


def test_showing_a_result_needs_no_widget_and_no_slow_import():
    program = (
        "import sys, crosstile as ct; ct.loglinear(ct.datasets.titanic())._repr_html_();"
        "print({'altair', 'anywidget', 'scipy.stats', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_the_bundle_is_small():
    assert len(Explorer._esm) + len(Explorer._css) < 40_000


def test_help_and_star_import_need_no_extra():
    program = (
        "import sys; sys.modules.update(sklearn=None, statsmodels=None);"
        "import crosstile, pydoc; from crosstile import *; print('evaluate' in pydoc.render_doc(crosstile))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "True"
