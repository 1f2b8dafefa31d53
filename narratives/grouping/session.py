"""An expert's work on one index. The log is the truth, and all else follows it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock

from narratives.errors import InputError, StorageError
from narratives.grouping.actions import Action, in_force
from narratives.grouping.cache import Cache
from narratives.grouping.collection import collect
from narratives.grouping.history import History
from narratives.grouping.log import LOG, append_action, read_actions
from narratives.grouping.outcome import TABLES, Grouping, outcome, results_folder, save_tables
from narratives.grouping.state import advance, first_state
from narratives.grouping.steps import check_cases, resolve
from narratives.options.grouping import GroupOptions
from narratives.retrieval.index import ImageIndex
from narratives.retrieval.store import RECORD
from narratives.storage.contents import digest_of
from narratives.storage.records import reading_explained


class StaleError(InputError):
    """An action was made on a grouping that has changed since."""


def replay(
    index: ImageIndex, actions: Sequence[Action], options: GroupOptions, progress: bool | None
) -> Grouping:
    """The result of these actions on the first grouping. The log is neither read nor written."""
    kept = in_force(actions)
    collection = collect(index, Cache(index.folder), progress)
    options.check(len(index.cases))
    for action in actions:
        check_cases(action, collection)
    state, distances = first_state(collection, options)
    for action in kept:
        step = resolve(action, collection, state.topics.codes, state.groups)
        state, distances = advance(collection, options, state, distances, step)
    return outcome(collection, state, distances)


class Session:
    """Any number of threads and processes may each have one on the same folder.

    Attributes:
        unsaved: Why the tables could not be written at the last try, or "".
    """

    index: ImageIndex
    history: History

    def __init__(self, folder: Path, options: GroupOptions, progress: bool | None = None) -> None:
        self.folder, self.options, self.progress = folder, options, progress
        self.unsaved = self._index_key = ""
        self._lock = RLock()
        ImageIndex.load(folder)  # A wrong path is refused before a lock makes the folder.
        results_folder(folder).check(TABLES)
        with self.current():
            save_tables(self.result(), folder)

    @contextmanager
    def current(self) -> Iterator[None]:
        """Inside the block nobody else writes, and the history is that of the log and the index."""
        with self._lock, results_folder(self.folder).locked():
            with reading_explained(self.folder / RECORD):
                key = digest_of(self.folder / RECORD)
            if key != self._index_key:
                index, cache = ImageIndex.load(self.folder), Cache(self.folder)
                collection = collect(index, cache, self.progress)
                self.options.check(len(index.cases))
                self.history = History(collection, self.options, cache, key)
                self.index, self._index_key = index, key
            log = self.folder / LOG
            self.history.follow(in_force(read_actions(log)) if log.exists() else [])
            yield

    @property
    def revision(self) -> str:
        return self.history.moments[-1].key

    def act(self, action: Action, revision: str | None = None) -> None:
        """Apply and log an action, unless the grouping is no longer that of `revision`."""
        with self.current():
            moments = self.history.moments
            if revision not in (None, self.revision):
                raise StaleError(
                    "The grouping was changed in another window, so nothing was done. It is now "
                    "shown as it stands."
                )
            if action.kind == "undo":
                if len(moments) == 1:
                    raise InputError("There is nothing to undo.")
                append_action(self.folder / LOG, action)
                moments.pop()
            else:
                # Computed first, so that the log never holds an action that cannot be replayed.
                step = self.history.resolve(action)
                following = self.history.after(step)
                append_action(self.folder / LOG, step.action)
                moments.append(following)
            self.history.cache.keep_only(["looks", *(moment.key for moment in moments)])
            self.save()

    def save(self) -> None:
        """Bring the tables up to date. If one is open in Excel, the work goes on without."""
        try:
            save_tables(self.result(), self.folder)
            self.unsaved = ""
        except StorageError as error:
            self.unsaved = str(error)

    def close(self) -> Grouping:
        """Wait for an action that is under way, and leave the tables current."""
        with self.current():
            save_tables(found := self.result(), self.folder)
        return found

    def result(self) -> Grouping:
        now = self.history.moments[-1]
        return outcome(self.history.collection, now.state, self.history.distances(now))
