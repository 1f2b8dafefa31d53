"""Trackers' formats, fixations, and what is measured on them."""
