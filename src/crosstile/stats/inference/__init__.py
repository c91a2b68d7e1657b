"""Tests and measures of association."""
