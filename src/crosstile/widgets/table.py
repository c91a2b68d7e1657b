"""The table explorer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from crosstile import limits
from crosstile.checks import require_choice
from crosstile.phrasing import counted
from crosstile.plots.mosaic import observed_share
from crosstile.plots.shaded import SCHEMES, Shaded, require_drawable
from crosstile.stats.counts.families import family_named
from crosstile.stats.inference.chisq import Chisq
from crosstile.stats.loglinear.fit import LoglinearFit, StructuralZeros, cell_mask, loglinear
from crosstile.stats.loglinear.terms import model_name, project, read_terms
from crosstile.stats.shapes import require_table
from crosstile.tables.table import Table
from crosstile.widgets import code
from crosstile.widgets.controls import Changes, Control, checked_list
from crosstile.widgets.count_panel import count_variables
from crosstile.widgets.edits import checked_edits, edited
from crosstile.widgets.explorer import Explorer
from crosstile.widgets.panels import Page
from crosstile.widgets.shading import require_shading
from crosstile.widgets.strata import Strata, sliced
from crosstile.widgets.table_controls import table_controls
from crosstile.widgets.table_panels import OFFERED, TablePanels
from crosstile.widgets.table_state import TableState


class TableExplorer(Explorer[TableState, LoglinearFit]):
    """Linked mosaic, tile plot, rootogram, pivot table and test, with sliders.

    Each setting is an argument, and an attribute to read, set or `observe`:

    order: The variables shown; the others are summed over.
    displays: Any of "mosaic", "tile", "rootogram", "sieve", "association", "doubledecker", "bars",
        "fourfold", "distribution", "table" and "graph".
    by, stratum: The variable that the Stratum slider walks, and its level (None for all).
    model: As for `loglinear`. A name is resolved against `order`, and terms are cut to the variables shown.
    residual, shading, cutoff: As for `mosaic`.
    splits: Show only the first so many variables, to build the picture one split at a time.
    areas: "observed", "expected", or a number from 0 (expected) to 1 (observed).
    selection: The cells selected, as a list of {variable: level}.
    count, family: The variable whose distribution is shown (by default the first of counts), and its family.
    editing, edits: Whether counts can be typed over, and the list of (cell, count) that has been typed.
    hidden: Hide the shading and the result, until the class has guessed.
    presenting: Large type, for a projector.

    >>> import crosstile as ct
    >>> w = ct.datasets.ucb_admissions().explore(order=["Gender", "Admit"], by="Dept")
    >>> w.stratum = "A"
    >>> w.fit.test.text
    'G² = 19.05, df = 1, p = 1.3e−05'
    """

    def __init__(
        self, table: Table, *, structural_zeros: StructuralZeros | None = None, **settings: Any
    ) -> None:
        self._whole = require_table(table, "explore")
        self._zeros = None if structural_zeros is None else cell_mask(table, structural_zeros)
        self._last_fit: tuple[object, LoglinearFit] | None = None
        self._strata, self._counts = Strata(table.variables), count_variables(table)
        by = table.names[-1] if table.ndim > 2 else None
        start = TableState(order=list(table.names), by=by, count=next(iter(self._counts), None))
        super().__init__(table, table, start, settings)

    @property
    def table(self) -> Table:
        """The table as shown: sliced, summed and pivoted."""
        return _as_shown(self._state, edited(self._whole, self._state.edits))

    @property
    def fit(self) -> LoglinearFit | None:
        """The `result`: the model fitted to `table`."""
        return self.result

    def _result(self, state: TableState) -> LoglinearFit:
        table = self._strata.require_cases(state, _as_shown(state, edited(self._whole, state.edits)))
        require_drawable(table, "Switch off a variable, choose a stratum")
        terms = project(state.terms(self._whole.names), table.names)
        key = (table.names, self._strata.context(state), terms, state.edits)
        if self._last_fit is None or self._last_fit[0] != key:
            zeros = None
            if self._zeros is not None:
                zeros = _as_shown(state, self._whole.with_counts(~self._zeros)).counts == 0
            self._last_fit = key, loglinear(table, terms, structural_zeros=zeros)
        return self._last_fit[1]

    def _checked(self, state: TableState, before: TableState, changes: Changes) -> TableState:
        names = self._whole.names
        state = replace(
            self._strata.checked(state, before, changes),
            order=checked_list("variable", state.order, names),
            displays=checked_list("display", state.displays, OFFERED),
        )
        if not state.free:
            raise ValueError(
                "No variable would be left to show. Keep one in the order, besides the stratum's."
            )
        read_terms(state.model, names)
        require_shading(state, [*SCHEMES, *names])
        require_choice("number of splits", state.splits, [None, *range(1, len(names) + 1)])
        observed_share(state.areas)
        require_choice("variable for count", state.count, [*names, None])
        state = replace(state, family=family_named(state.family).name)
        return replace(
            state, splits=state.splits and int(state.splits), edits=checked_edits(self._whole, state.edits)
        )

    def _controls(self, state: TableState) -> Sequence[Control]:
        return table_controls(state, self._whole, self._strata, self._counts)

    def _page(self, state: TableState, width: float) -> Page:
        fit, context = self._result(state), self._strata.context(state)
        table = fit.table
        absent = state.shading not in (*SCHEMES, *table.names)
        shaded = Shaded(fit, state.residual, "none" if absent else state.scheme, state.cutoff)
        summed = [name for name in self._whole.names if name not in (*table.names, *context)]
        remarks = [
            f"What if: {counted(len(state.edits), 'count')} edited." * bool(state.edits),
            f"{self._strata.scope(state, table.total, summed)}.",
            f"In a stratum of {state.by}, the model {model_name(state.model)!r} has nothing left to test. "
            "Put another variable last, or choose another model."
            * (bool(context) and model_name(state.model) == "joint" and state.order[-1] == state.by),
            f"{state.shading} is not shown, so it colours nothing." * absent,
            f"Counts can be typed over in up to {limits.EDITABLE_CELLS:,} cells. "
            "Switch off a variable, or choose a stratum."
            * (state.editing and table.size > limits.EDITABLE_CELLS),
        ]
        return Page(TablePanels(state, fit, shaded).page(remarks, width), context)

    def _source_code(self) -> str:
        return code.table_source(self._whole)

    def _fixed_arguments(self) -> Changes:
        return {} if self._zeros is None else {"structural_zeros": self._zeros.tolist()}


def explore_fit(fit: LoglinearFit | Chisq, **settings: Any) -> TableExplorer:
    """Explore the fit's table, starting from its model. Takes the settings of `Table.explore`."""
    model = fit.fit if isinstance(fit, Chisq) else fit
    zeros = model.structural_zeros if model.structural_zeros.any() else None
    return TableExplorer(fit.table, structural_zeros=zeros, **{"model": model.model, **settings})


def _as_shown(state: TableState, table: Table) -> Table:
    return sliced(state, table).margin(*state.shown)
