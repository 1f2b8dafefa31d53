"""The largest inputs that are accepted. Past them, memory would run out after a long wait."""

from ihmm.errors import ParameterError, TooManyStatesError

MOST_TOKENS = 20_000_000  # and as many sequences
MOST_WORDS = 250_000
MOST_CHAINS = 1_000
MOST_DRAWS = 10_000_000  # over all chains
MOST_KEPT_STATES = 1_000_000_000  # chains x draws x tokens, with keep_states
MOST_STATES = 4_000
MOST_EMISSIONS = 150_000_000  # states x words

FEWER_STATES = (
    "Fix eta at a larger value and make the states sticky, as in InfiniteHMM(eta=0.1, kappa=1000, "
    "alpha=100), or lower gamma."
)
FEWER_STATES_ADVICE = {"eta": 0.1, "kappa": 1000, "alpha": 100}


def check_size(n_tokens: int, n_sequences: int) -> None:
    if max(n_tokens, n_sequences) > MOST_TOKENS:
        what = "tokens" if n_tokens > MOST_TOKENS else "sequences"
        raise ParameterError(
            "sequences", f"holds more than {MOST_TOKENS:,} {what}, which is the limit. Pass a part."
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


def most_states(n_words: int) -> int:
    return min(MOST_STATES, MOST_EMISSIONS // n_words)


def check_n_states(n_states: int, n_words: int) -> None:
    """Stop, since going on with fewer states than the sampler asks for would change the model."""
    if n_states > most_states(n_words):
        raise TooManyStatesError(
            f"The sampler needs more than {most_states(n_words):,} states, which is the limit for "
            f"{n_words:,} distinct tokens.",
            FEWER_STATES,
            FEWER_STATES_ADVICE,
        )
