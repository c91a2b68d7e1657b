"""Counts on named, ordered levels: counting frames, and reshaping."""
