from .extractor import ConceptExtractor as ConceptExtractor
from .tokenizer import Tokenizer as Tokenizer
