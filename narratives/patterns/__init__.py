"""Fitting and describing patterns, for any sequence. The public way in is `narratives.study`."""
