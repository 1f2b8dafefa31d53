"""Inferring the codes that a researcher left empty, from the words and the order of the rows."""

from narratives.coding.inference import infer_codes
from narratives.coding.record import Coding

__all__ = ["Coding", "infer_codes"]
