"""The largest inputs that are accepted. Past them, memory would run out after a long wait."""

from ihmm.errors import ParameterError, TooManyStatesError

MOST_TOKENS = 20_000_000  # and as many sequences
MOST_STEPS = 1_000_000  # of bags or vectors, and as many sequences
MOST_ENTRIES = 50_000_000  # tokens in all bags, or numbers in all vectors
MOST_WEIGHT = 1_000_000  # of a token in a bag
MOST_VALUE = 1e100  # in a vector, so that squares stay finite
MOST_FULL_COLUMNS = 200
MOST_COLUMNS = 4_096
MOST_WORDS = 250_000
MOST_CHAINS = 1_000
MOST_DRAWS = 10_000_000  # over all chains
MOST_KEPT_STATES = 1_000_000_000  # chains x draws x tokens, with keep_states
MOST_STATES = 4_000
MOST_EMISSIONS = 150_000_000  # states x words, or states x steps

FEWER_STATES = (
    "Fix eta at a larger value and make the states sticky, as in InfiniteHMM(eta=0.1, kappa=1000, "
    "alpha=100), or lower gamma."
)
FEWER_STATES_ADVICE = {"eta": 0.1, "kappa": 1000, "alpha": 100}


def most(unit: str) -> int:
    """Of "tokens" or of "steps"; and of sequences of them."""
    return MOST_TOKENS if unit == "tokens" else MOST_STEPS


def check_size(n_steps: int, n_sequences: int, unit: str) -> None:
    if max(n_steps, n_sequences) > most(unit):
        what = unit if n_steps > most(unit) else "sequences"
        problem = f"holds more than {most(unit):,} {what}, which is the limit. Pass a part."
        raise ParameterError("sequences", problem)


def check_entries(n_entries: int, parameter: str) -> None:
    if n_entries > MOST_ENTRIES:
        problem = f"comes to more than {MOST_ENTRIES:,} tokens or numbers, which is the limit."
        raise ParameterError(parameter, problem)


def check_columns(n_columns: int, is_full: bool) -> None:
    if n_columns > (MOST_FULL_COLUMNS if is_full else MOST_COLUMNS):
        raise ParameterError(
            "sequences",
            f"holds vectors of {n_columns:,} numbers, and the limit is {MOST_FULL_COLUMNS} for a "
            f"full covariance and {MOST_COLUMNS:,} for a diagonal one. Each sequence must be "
            "steps by columns; for a single sequence, pass [steps].",
        )


def check_vocabulary(n_words: int) -> None:
    if n_words > MOST_WORDS:
        raise ParameterError(
            "sequences",
            f"holds {n_words:,} distinct tokens, and the limit is {MOST_WORDS:,}. "
            "Replace the rare ones with a common token; put measurements into bins.",
        )


def check_draws(n_chains: int, n_draws: int, n_kept_tokens: int) -> None:
    if n_chains > MOST_CHAINS:
        raise ParameterError("n_chains", f"is {n_chains:,}, and the limit is {MOST_CHAINS:,}.")
    if n_chains * n_draws > MOST_DRAWS:
        raise ParameterError(
            "n_draws",
            f"comes to {n_chains * n_draws:,} over all chains, and the limit is {MOST_DRAWS:,}.",
        )
    if (kept := n_chains * n_draws * n_kept_tokens) > MOST_KEPT_STATES:
        raise ParameterError(
            "keep_states",
            f"would keep {kept:,} states (chains x draws x tokens), and the limit is "
            f"{MOST_KEPT_STATES:,}. Lower n_draws, or leave keep_states off.",
        )


def most_states(n_rows: int) -> int:
    return min(MOST_STATES, MOST_EMISSIONS // n_rows)


def check_n_states(n_states: int, n_rows: int) -> None:
    """Stop, since going on with fewer states than the sampler asks for would change the model."""
    if n_states > most_states(n_rows):
        raise TooManyStatesError(
            f"The sampler needs more than {most_states(n_rows):,} states, which is the limit for "
            "data of this size.",
            FEWER_STATES,
            FEWER_STATES_ADVICE,
        )
