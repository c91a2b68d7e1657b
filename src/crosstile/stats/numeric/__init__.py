"""Numeric columns: their distributions by class, correlations, discriminants and designs."""
