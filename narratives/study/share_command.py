"""What `narratives share` does."""

from collections.abc import Sequence

from narratives.results.sharing import shared_folder
from narratives.results.study import Study
from narratives.storage.files import File


def share(
    folder: File, out: File, *, keep_labels: str | Sequence[str] = (), figures: str | None = None
) -> None:
    """Copy a saved fit's report and tables to `out`, without passages, ids or speakers' names.

    The arguments are those of `Study.save` with `no_text`.

    Examples:
        >>> from narratives.study import fit
        >>> study = fit("examples/coded.csv", "results/private", states="code")
        >>> share("results/private", "results/public", keep_labels="correct")
        >>> pd.read_csv("results/public/per-narrative.csv").iloc[0, :3].tolist()[1:]
        ['case 1', 'speaker 1']
    """
    shared_folder(out)
    Study.load(folder).save(out, figures=figures, no_text=True, keep_labels=keep_labels)
