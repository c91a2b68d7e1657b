"""Result to Figure: a file per plot, and the parts that plots share."""
