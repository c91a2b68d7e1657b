"""Reports of measures of association, for one pair of variables and for all pairs."""

import math
from collections import defaultdict

from crosstile import phrasing
from crosstile.reports.blocks import Grid, Picture, Report, Text, estimates_grid, evidence, notes
from crosstile.stats.inference.association import Association
from crosstile.stats.inference.associations import ONE_VALUE, Associations

_PAIRS_SHOWN = 15


def report_association(result: Association) -> Report:
    row, column = result.table.names
    test, gamma = result.fit.headline, result.estimates["gamma"]
    if not test.defined:
        reason = Text(f"The association of {row} and {column} is undefined, as {gamma.reason}.")
        return Report("Measures of association", [reason, *notes(*result.table.notes)])
    lead = Text(
        f"Cramér's V for {row} and {column} is {phrasing.number(result.cramers_v)} on a scale from 0 to 1, "
        f"with {evidence(test.pvalue)} of an association ({test.text})."
    )
    defined = [e for e in result.estimates.values() if not math.isnan(e.estimate)]
    if gamma.reason:
        remarks = [f"Gamma, tau-b and Somers' D are undefined, as {gamma.reason}."]
    else:
        orders = (f"{v.name} from {v.labels[0]} to {v.labels[-1]}" for v in result.table.variables)
        remarks = [
            f"Gamma, tau-b and Somers' D run from −1 to 1, and are positive if the two rise together: "
            f"{' and '.join(orders)}.",
            "A measure at −1 or 1 has no large-sample interval." * math.isnan(gamma.low),
        ]
    body = [*estimates_grid(defined), *notes(*remarks, *result.table.notes), Picture(result.plot)]
    return Report("Measures of association", [lead, *body])


def report_associations(result: Associations) -> Report:
    pairs, top = result.pairs, result.pairs.iloc[0]
    among = f"Of {phrasing.counted(len(pairs), 'pair')} of variables"
    if top["corrected_v"] > 0:
        lead = (
            f"{among}, {top['first']} and {top['second']} are the most strongly associated "
            f"(corrected V = {phrasing.number(top['corrected_v'])}), with {evidence(top['adjusted_pvalue'])} "
            "that this is more than chance."
        )
    elif math.isnan(top["corrected_v"]):
        lead = f"{among}, none has enough cases to measure its association."
    else:
        lead = f"{among}, none shows more association than chance alone would give."
    shown = pairs.head(_PAIRS_SHOWN)
    rows = [
        (
            pair["first"],
            pair["second"],
            phrasing.number(pair["corrected_v"], 3),
            phrasing.number(pair["cramers_v"], 3),
            f"{pair['df']:,}",
            phrasing.pvalue(pair["adjusted_pvalue"]) + " *" * pair["sparse"],
            phrasing.count(pair["cases"]),
        )
        for pair in shown.to_dict("records")
    ]
    header = ("Variable", "With", "Corrected V", "Cramér's V", "df", "Adjusted p", "Cases")
    skipped = defaultdict(list)
    for name, reason in result.skipped.items():
        skipped[reason].append(name)
    undefined = int(pairs["corrected_v"].isna().sum())
    remarks = notes(
        "Corrected V takes out what many levels give by chance. The p-values allow for every pair (Holm).",
        "* Expected counts are small, so p is approximate; ct.chisq simulates it."
        * bool(shown["sparse"].any()),
        f"V is undefined for {phrasing.counted(undefined, 'pair')}, with one level or a level for every case."
        * bool(undefined),
        *(f"Skipped {phrasing.listing(names)}: {reason}." for reason, names in skipped.items()),
        "To use a skipped column, name it: ct.associations(data, 'A', 'B', ...)."
        * bool(set(skipped) - {ONE_VALUE}),
        result.missing_note,
        *result.notes,
    )
    grid = Grid(header, rows, labels=2, omitted=len(pairs) - len(shown))
    return Report("Associations between pairs", [Text(lead), grid, *remarks, Picture(lambda: result.plot())])
