"""Whole utterances as tokens. docs/methods/utterances.md gives the method and its reasons."""
