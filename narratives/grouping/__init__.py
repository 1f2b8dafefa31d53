"""An expert reshapes the grouping of an index's images: actions, refitting and undo."""
