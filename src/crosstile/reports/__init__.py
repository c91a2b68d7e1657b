"""Result to HTML and text, from a few shared blocks."""
