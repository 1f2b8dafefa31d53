"""What a user can say about grouping images."""

from dataclasses import dataclass

from narratives.options.checks import check_whole


@dataclass(frozen=True, kw_only=True)
class GroupOptions:
    """How finely the images are divided. The same actions and options give the same result.

    Attributes:
        groups: The number of groups. By default it is the one that separates the images best.
        topics: The number of topics. By default it grows with the images, up to 12.
    """

    groups: int | None = None
    topics: int | None = None

    def check(self, n_images: int) -> None:
        for name, value in vars(self).items():
            if value is not None:
                check_whole(name, value, 2, min(n_images, 30))
