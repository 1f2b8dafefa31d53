"""Tests between groups of narratives, and between studies."""
