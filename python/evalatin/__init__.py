"""Score, compare and run Latin lemmatisers and taggers on EvaLatin 2020.

>>> import evalatin
>>> [word.lemma for word in evalatin.Tagger().tag("Arma cano")[0]]
['arma', 'cano']
"""

from ._native import VERSION, Error, Lexicon
from ._scoring import Scores, blind_texts, compare, score, training_sentences
from ._table import Table
from ._tagging import Account, Tagged, TaggedFiles, TaggedTei, Tagger, Word

__version__ = VERSION

__all__ = [
    "Account",
    "Error",
    "Lexicon",
    "Scores",
    "Table",
    "Tagged",
    "TaggedFiles",
    "TaggedTei",
    "Tagger",
    "Word",
    "blind_texts",
    "compare",
    "score",
    "training_sentences",
]
