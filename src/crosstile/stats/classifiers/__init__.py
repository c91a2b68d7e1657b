"""Judging a classifier by its labels and its scores."""
