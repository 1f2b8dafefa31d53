"""What `ihmm` refuses or warns of, in terms of this package's options."""

from collections.abc import Iterator
from contextlib import contextmanager

from ihmm import errors as theirs
from narratives import errors as ours
from narratives.messages import option

OPTIONS = {  # by the estimator's argument, where the names differ
    "n_chains": "chains",
    "n_warmup": "warmup",
    "n_draws": "draws",
    "n_init_states": "init_states",
    "n_jobs": "jobs",
    "random_state": "seed",
}


def advised(complaint: theirs.ConvergenceWarning | theirs.TooManyStatesError) -> str:
    """The problem, and the options that may mend it."""
    advice = [option(OPTIONS.get(name, name), value) for name, value in complaint.advice.items()]
    return complaint.problem + f" Try {' '.join(advice)}." * bool(advice)


@contextmanager
def refusals_as_input_errors() -> Iterator[None]:
    """Give ihmm's refusals of settings, sizes and files our types and our names."""
    try:
        yield
    except theirs.ParameterError as error:
        if error.parameter.startswith("sequences"):
            raise ours.InputError(f"The input {error.problem}") from error
        name = OPTIONS.get(error.parameter, error.parameter)
        raise ours.OptionError(name, error.problem) from error
    except theirs.NewerModelError as error:
        raise ours.NewerFormatError(error.path, error.problem) from error
    except theirs.ModelFileError as error:
        raise ours.DamagedFileError(error.path, error.problem) from error
    except theirs.TooManyStatesError as error:
        raise ours.InputError(advised(error)) from error
