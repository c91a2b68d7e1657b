"""The report of odds ratios."""

import math
from dataclasses import replace
from itertools import islice, product

import numpy as np

from crosstile import phrasing
from crosstile.plots.fourfold import fourfold
from crosstile.plots.panelled import ratio_text
from crosstile.reports.blocks import (
    MOST_ROWS,
    Beside,
    Block,
    Grid,
    Picture,
    Report,
    Text,
    estimates_grid,
    evidence,
    hypotheses_grid,
    notes,
)
from crosstile.stats.inference.odds import half_added
from crosstile.stats.inference.odds_ratios import OddsRatios
from crosstile.stats.two_way import pooled


def report_odds_ratios(result: OddsRatios) -> Report:
    blocks: list[Block] = [*findings(result)]
    if not result.local:
        blocks.append(Beside([summary(result), _tests(result)]))
    if result.variables:
        blocks.append(ratio_grid(result))
    blocks += notes(*remarks(result), *result.table.notes)
    blocks.append(
        Picture(
            result.plot if result.variables else lambda: fourfold(result.table, confidence=result.confidence)
        )
    )
    return Report(
        "Local odds ratios" if result.local else "Odds ratios" if result.variables else "Odds ratio", blocks
    )


def findings(result: OddsRatios) -> list[Text]:
    """Which odds are compared and how they differ; then whether the strata reverse or vary that."""
    rows, columns, *others = result.table.variables
    if result.local:
        return [Text(_strongest(result))]
    strata = phrasing.listing(variable.name for variable in others)
    headline = result.mantel_haenszel if others else result.crude
    if math.isnan(headline.estimate):
        return [Text(f"{rows.name} and {columns.name} have no odds ratio: {headline.reason}.")]
    opening = f"Within levels of {strata}, the" if others else "The"
    bounds = f"{phrasing.exact_percent(result.confidence)} interval {_span(headline.low, headline.high)}"
    said = [f"{opening} {_comparison(result, 0, 0, headline.estimate)} ({bounds})."]
    if result.reversal:
        said.append(
            f"Pooled over {strata} the ratio is {ratio_text(result.pooled)}, on the other side of 1: "
            "Simpson's paradox."
        )
    if result.woolf.pvalue < 0.05:
        said.append(
            f"There is {evidence(result.woolf.pvalue)} that the ratio differs between strata (Woolf's test, "
            f"{phrasing.p_equals(result.woolf.pvalue)}), so the common ratio is only an average."
        )
    return [Text(sentence) for sentence in said]


def summary(result: OddsRatios) -> list[Block]:
    risks = [result.relative_risk, result.risk_difference]
    if result.table.ndim == 2:
        return estimates_grid([result.crude, *risks])
    adjusted = [replace(risk, name=f"Adjusted {risk.name.lower()}") for risk in risks]
    return estimates_grid([result.mantel_haenszel, result.crude, *adjusted])


def _tests(result: OddsRatios) -> list[Block]:
    equal = [result.woolf, result.breslow_day] if result.table.ndim > 2 else []
    named = [replace(test, name=f"Equal ratios: {test.name}") for test in equal]
    return hypotheses_grid([replace(result.test, name=f"Ratio is 1: {result.test.name}"), *named])


def ratio_grid(result: OddsRatios, most: int = MOST_ROWS) -> Grid:
    """A row per ratio, which lights its cells when hovered."""
    parts = (
        result.estimate,
        result.low,
        result.high,
        result.log,
        result.se,
        result.corrected,
        result.informative,
    )
    figures = zip(*(part.values.ravel()[:most].tolist() for part in parts), strict=True)
    places = islice(product(*(range(len(variable)) for variable in result.variables)), most)
    rows, lights = [], []
    for at, (estimate, low, high, log, se, corrected, telling) in zip(places, figures, strict=True):
        shown = [ratio_text(estimate) + "*" * corrected, _span(low, high), *map(phrasing.number, (log, se))]
        labels = [variable.labels[i] for variable, i in zip(result.variables, at, strict=True)]
        rows.append([*labels, *(shown if telling else ["tells nothing", "", "", ""])])
        lights.append(_cells_at(result, at))
    names = [variable.name for variable in result.variables]
    header = [*names, "Odds ratio", f"{phrasing.exact_percent(result.confidence)} interval", "Log", "SE"]
    return Grid(header, rows, len(names), lights, omitted=result.log.size - len(rows))


def remarks(result: OddsRatios) -> list[str]:
    rows, columns = result.table.variables[:2]
    telling, said = result.informative.values, []
    if not result.variables and telling.all():
        log, se = (phrasing.number(part.values.item(), 3) for part in (result.log, result.se))
        said.append(f"The log odds ratio is {log}, with standard error {se}.")
    if not result.local:
        said.append(
            f"Risks are of {columns.name} = {columns.labels[0]}, for {rows.name} = {rows.labels[0]} against "
            f"{rows.labels[1]}. To turn the question round: t.pivot({columns.name!r})."
        )
    if (result.corrected.values & telling).any():
        said.append(
            "* 0.5 was added to each cell of a stratum with a zero, for its own ratios and Woolf's test only."
            if result.table.ndim > 2
            else "* " * result.local + "A cell is empty, so 0.5 was added to each cell for the odds ratio."
        )
    if result.table.ndim > 2 and not result.local and half_added(pooled(result.table).counts)[1]:
        said.append("The pooled table has an empty cell too, so its ratio also has 0.5 added.")
    if result.variables and not telling.all():
        silent = (
            f"{np.count_nonzero(~telling):,} of {telling.size:,} {'ratios' if result.local else 'strata'}"
        )
        said.append(f"Telling nothing, for an empty row or column, and in no test: {silent}.")
    if result.unused:
        said.append(f"Left out for having no cases: {phrasing.listing(result.unused)}.")
    return said


def _cells_at(result: OddsRatios, at: tuple[int, ...]) -> list[dict[str, str]]:
    table = result.table
    variables = table.variables if result.local else table.variables[2:]
    spans = [v.labels[i : i + 1 + (v.name in table.names[:2])] for v, i in zip(variables, at, strict=True)]
    return [{v.name: label for v, label in zip(variables, cell, strict=True)} for cell in product(*spans)]


def _strongest(result: OddsRatios) -> str:
    if not result.informative.values.any():
        return "The table tells nothing about any local odds ratio: each has an empty row or column."
    clarity = np.where(result.informative, np.abs(result.log.values) / result.se.values, -1)
    at = np.unravel_index(np.argmax(clarity), clarity.shape)
    strata = zip(result.variables[2:], at[2:], strict=True)
    where = "".join(f"with {variable.name} = {variable.labels[i]}, " for variable, i in strata)
    compared = _comparison(result, int(at[0]), int(at[1]), result.estimate.values[at])
    return f"The clearest step between neighbouring levels: {where}the {compared}."


def _comparison(result: OddsRatios, row: int, column: int, estimate: float) -> str:
    rows, columns = result.table.variables[:2]
    return (
        f"odds of {columns.name} = {columns.labels[column]} rather than {columns.labels[column + 1]} are "
        f"{ratio_text(estimate)} times as high for {rows.name} = {rows.labels[row]} "
        f"as for {rows.labels[row + 1]}"
    )


def _span(low: float, high: float) -> str:
    return phrasing.UNDEFINED if math.isnan(low) else f"{ratio_text(low)} to {ratio_text(high)}"
