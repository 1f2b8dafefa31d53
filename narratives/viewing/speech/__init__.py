"""Gaze with speech: what is looked at around what is said, and by how long the eyes lead."""
