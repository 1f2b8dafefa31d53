from .data.cases import Case as Case
from .data.corpus import Corpus as Corpus
from .errors import InputError as InputError
from .errors import InputWarning as InputWarning
from .readers import read_corpus as read_corpus

__version__: str
