"""What the network has learned of each word."""

import numpy as np
from scipy import sparse

from core.engines.rnn.lexicon import CLASSES
from core.engines.rnn.speech import RnnSpeech
from core.tools.vectors import Vectors, unit
from core.tools.vocabulary import Vocabulary


def embeddings(rnn: RnnSpeech, vocabulary: Vocabulary) -> Vectors:
    """A unit row for each family, or zeros if the network knows its words only as a class of rare ones."""
    predictors = rnn.predictors(None)
    table = predictors.network.embed.detach().float().cpu().numpy()
    table = unit(table - table.mean(0))  # what all words share tells none apart
    symbols = predictors.lexicon.symbol_of[vocabulary.words]
    weights = vocabulary.counts * (symbols >= CLASSES)
    members = sparse.csr_array((weights, (vocabulary.families, symbols)), (len(vocabulary.uses), len(table)))
    return unit(np.asarray(members @ table, np.float32))
