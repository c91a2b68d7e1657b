"""The explorers: state in, redrawn panels out."""
