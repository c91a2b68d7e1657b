"""Every limit of size, in one place. docs/limits.md gives the reasons."""

TABLE_CELLS = 50_000_000
PLOT_CELLS = 20_000
MODEL_PARAMETERS = 5_000
PANELS = 100
SIMULATION_DRAWS = 1_000_000
