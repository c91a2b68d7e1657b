"""One of each explorer, as source, with a slider of its that has room to move."""

EXPLORERS = {
    "ct.datasets.ucb_admissions().explore(displays=['mosaic', 'graph', 'table'], editing=True)": "Stratum",
}
