"""Figures of gaze over an image."""
