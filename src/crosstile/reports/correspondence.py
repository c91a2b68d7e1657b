"""Reports of simple and multiple correspondence analysis."""

import numpy as np

from crosstile import phrasing
from crosstile.plots.correspondence_map import cautions
from crosstile.reports.blocks import Beside, Block, Grid, Picture, Report, Text, facts, notes
from crosstile.stats.correspondence.ca import CA
from crosstile.stats.correspondence.clouds import Correspondence
from crosstile.stats.correspondence.mca import MCA

_MOST_DIMENSIONS = 6
_MOST_POINTS = 24

_KIND_NOTES = {
    "adjusted": "Shares are of the association between different variables, and need not add up to 100%.",
    "indicator": "These shares understate the fit: the total includes each variable's tie with itself.",
    "burt": "These shares understate the fit: the total includes each variable's tie with itself.",
    "joint": "",
}


def report_ca(result: CA) -> Report:
    chance = " The pattern in the map could be chance." * bool(result.rank and result.test.pvalue > 0.05)
    return _report("Correspondence analysis", result, [f"Test of independence: {result.test.text}.{chance}"])


def report_mca(result: MCA) -> Report:
    kind = "Burt" if result.kind == "burt" else result.kind
    return _report(
        f"Multiple correspondence analysis ({kind})", result, [_KIND_NOTES[result.kind] * bool(result.rank)]
    )


def _report(title: str, result: Correspondence, remarks: list[str]) -> Report:
    sizes = {
        "Cases": phrasing.count(result.cases),
        "Total inertia": phrasing.significant(result.total_inertia),
    }
    figures: list[Block] = (
        [Beside([_inertias(result), [facts(sizes)]]), *_points(result)] if result.rank else []
    )
    warnings = cautions(result) if result.rank else []
    return Report(
        title, [summary(result), *figures, *notes(*warnings, *remarks, *result.notes), Picture(result.plot)]
    )


def summary(result: Correspondence) -> Text:
    """How much the first dimensions show, and what the first one tells apart."""
    active = [cloud for cloud in result.clouds if not cloud.supplementary.all()]
    names = phrasing.listing((cloud.name for cloud in active), most=5)
    several = isinstance(result, MCA)
    if not result.rank:
        return Text(
            f"{names} are exactly independent{', pair by pair' * several}: there is no inertia to share out."
        )
    shown, share, what = min(result.rank, 2), float(result.explained[:2].sum()), "association"
    if isinstance(result, MCA) and result.kind == "joint":
        shown, share = result.rank, result.explained_jointly
    elif isinstance(result, MCA) and result.kind != "adjusted":
        what = "inertia"
    subject = "One dimension shows" if shown == 1 else f"{'Two' if shown == 2 else shown} dimensions show"
    among = "among" if len(active) > 2 else "between"
    # The two ends are taken from one variable, the one that does most to shape the axis.
    pulls = [
        np.nan_to_num(cloud.masses) * cloud.principal[:, 0] * np.abs(cloud.principal[:, 0])
        for cloud in active
    ]
    leader = int(np.argmax([np.abs(pull).sum().round(12) for pull in pulls]))
    cloud, pull = active[leader], pulls[leader]
    return Text(
        f"{subject} {phrasing.percent(share)} of the {what} {among} {names}; "
        f"{'it' if shown == 1 else 'the first'} mainly sets {cloud.labels[pull.argmax()]} "
        f"against {cloud.labels[pull.argmin()]} ({cloud.name})."
    )


def _inertias(result: Correspondence) -> list[Block]:
    columns = {"Inertia": [phrasing.number(value, 4) for value in result.inertia[:_MOST_DIMENSIONS]]}
    if np.isfinite(shares := result.explained[:_MOST_DIMENSIONS]).all():
        columns |= {
            "Share": [*map(phrasing.percent, shares)],
            "Cumulative": [*map(phrasing.percent, shares.cumsum())],
        }
    rows = [(str(number), *row) for number, row in enumerate(zip(*columns.values(), strict=True), 1)]
    more = f"And {phrasing.counted(result.dimensions - len(rows), 'more dimension')}, in .inertia."
    return [Grid(("Dimension", *columns), rows), *notes(more * (result.dimensions > len(rows)))]


def _points(result: Correspondence) -> list[Block]:
    shown = min(result.rank, 2)
    names = [(cloud.name, label) for cloud in result.clouds for label in cloud.labels]
    masses = np.concatenate([cloud.masses for cloud in result.clouds])
    places = np.vstack([cloud.principal[:, :shown] for cloud in result.clouds])
    parts = np.vstack([result.contributions_of(cloud)[:, :shown] for cloud in result.clouds])
    quality = np.concatenate([cloud.cos2[:, :shown].sum(axis=1) for cloud in result.clouds])
    weight = np.where(np.isnan(masses), np.inf, parts @ result.inertia[:shown])
    rows, last = [], None
    for i in np.sort(np.argsort(-weight, kind="stable")[:_MOST_POINTS]):
        (name, label), passive = names[i], np.isnan(masses[i])
        rows.append(
            [
                name if name != last else "",
                label,
                "supplementary" if passive else phrasing.percent(masses[i]),
                *(phrasing.number(value, 3) for value in places[i]),
                *("" if passive else phrasing.percent(part) for part in parts[i]),
                phrasing.number(quality[i]),
            ]
        )
        last = name
    numbers = range(1, shown + 1)
    header = [
        "Variable",
        "Level",
        "Mass",
        *(f"Dim. {k}" for k in numbers),
        *(f"Contribution {k}" for k in numbers),
        "cos²",
    ]
    more = (
        f"These are the {len(rows)} of {len(names):,} points that contribute most; .to_frame() has them all."
    )
    central = "A point at the origin has no direction, so its cos² is undefined."
    return [
        Grid(header, rows, labels=2),
        *notes(more * (len(names) > len(rows)), central * bool(np.isnan(quality).any())),
    ]
