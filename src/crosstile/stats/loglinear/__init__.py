"""Loglinear models: their terms, their fits, and choices among them."""
