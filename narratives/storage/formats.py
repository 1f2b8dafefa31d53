"""The newest format of each kind of file. Every older one is read too.

A number goes up when an older release would misread the file. A file is written in the oldest
format that holds its content, so that colleagues need not all upgrade at once.
"""

NEWEST = {
    "classifier": 3,  # 2: with measures; 3: of utterances
    "corpus": 1,
    "list of comparisons": 2,  # 2: of several groups, or of a trend
    "list of results": 1,
    "study": 1,
    "tokenizer": 2,  # 2: a language, own stop words, utterances, or pasted passages counted once
}
