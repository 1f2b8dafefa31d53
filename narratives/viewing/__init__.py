"""From fixations to regions, sequences, styles and comparisons of viewings."""
