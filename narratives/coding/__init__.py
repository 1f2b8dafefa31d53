"""Inferring the codes that a researcher left empty, from the words and the order of the rows."""
