"""Matplotlib figures, one a file. They draw what they are given and compute nothing."""
