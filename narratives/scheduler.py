"""Sending joblib's work to the Dask cluster that the user names."""

from collections.abc import Iterator
from contextlib import contextmanager

import joblib

from narratives.errors import InputError, OptionError
from narratives.messages import option

_CONNECT_SECONDS = 10


@contextmanager
def using_scheduler(address: str | None) -> Iterator[None]:
    """Inside the block, chains and folds run on the cluster. Without an address they stay here."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise OptionError("scheduler", 'needs Dask: pip install ".[dask]".') from error
    if not address.strip():  # Dask would start a cluster, or take one from its own settings.
        raise OptionError("scheduler", "is empty. Give an address such as tcp://127.0.0.1:8786.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Check {option('scheduler')}.",
            parameter="scheduler",
        ) from error
    with client, joblib.parallel_config(backend="dask", client=client):
        yield
