"""Fitting, naming and comparing patterns. The public way in is `narratives.study`."""
