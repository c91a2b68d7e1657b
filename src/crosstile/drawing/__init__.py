"""Marks, scales and text fitting, and their way to SVG and Altair."""
