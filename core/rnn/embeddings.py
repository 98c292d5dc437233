"""What the network has learned of each word, as vectors that can stand in for the count vectors."""

import numpy as np
from scipy import sparse

from core.markov.model import Markov
from core.rnn.lexicon import CLASSES, Lexicon
from core.rnn.network import Network
from core.tools.vectors import unit
from core.tools.vocabulary import Vocabulary


class Embeddings:
    def __init__(self, model: Markov, network: Network, lexicon: Lexicon) -> None:
        self.vocabulary = vocabulary = Vocabulary(model)
        table = network.embed.detach().float().cpu().numpy()
        table = unit(table - table.mean(0))  # all of them lean one way, which says only how rare a word is
        symbols = lexicon.symbol_of[vocabulary.words]
        weights = vocabulary.counts * (symbols >= CLASSES)  # a rare word has no vector of its own
        members = sparse.csr_array((weights, (vocabulary.families, symbols)), (len(vocabulary.uses), len(table)))
        self.by_family = unit(np.asarray(members @ table, np.float32))
        self.nbytes = self.by_family.nbytes + vocabulary.nbytes
