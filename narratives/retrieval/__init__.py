"""An index of cases, and ranking them by looks, gaze and words."""
