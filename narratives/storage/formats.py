"""The newest format of each kind of file. Every older one is read too.

A number goes up when an older release would misread the file. A file is written in the oldest
format that holds its content, so that colleagues need not all upgrade at once.
"""

NEWEST = {
    "classifier": 4,  # 2: with measures; 3: of utterances; 4: of codes, or with merged patterns
    "corpus": 1,
    "index": 1,
    "list of comparisons": 2,  # 2: of several groups, or of a trend
    "list of results": 1,
    "study": 2,  # 2: of given codes, or with patterns merged or left out
    # 2: a language, own stop words, utterances, or pasted passages counted once; 3: codes
    "styles": 1,
    "tokenizer": 3,
    "viewing": 1,
}
