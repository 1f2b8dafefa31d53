"""What a user can say to each command. Nothing heavy is imported, so that help is quick."""

from narratives.options.agreement import AgreementOptions
from narratives.options.classifying import ClassifyOptions
from narratives.options.codes import CodeOptions
from narratives.options.fitting import FitOptions, FoldOptions
from narratives.options.gaze import GazeOptions
from narratives.options.grouping import GroupOptions
from narratives.options.reading import ReadOptions
from narratives.options.tokens import TokenOptions
from narratives.options.topics import TopicOptions

__all__ = [
    "AgreementOptions",
    "ClassifyOptions",
    "CodeOptions",
    "FitOptions",
    "FoldOptions",
    "GazeOptions",
    "GroupOptions",
    "ReadOptions",
    "TokenOptions",
    "TopicOptions",
]
