"""Two ratings on one scale: how far they agree, and how evenly they differ."""
