"""Results read from scikit-learn and statsmodels models."""
