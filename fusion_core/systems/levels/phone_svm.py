"""PHONE_SVM: pronunciation, as an SVM on the same bags of phones as PHONE_NGM's."""

from fusion_core.models.ngram import frequencies, train_ngrams
from fusion_core.systems.levels.phone_ngm import phone_bag
from fusion_core.systems.levels.speech import BackgroundSides
from fusion_core.systems.levels.subsystem import Subsystem, svm_subsystem


def train(background: BackgroundSides, *, seed: int) -> Subsystem:
    model = train_ngrams([phone_bag(speech) for speech in background.speech])
    # With these weights, the inner product of two bags is their linearised log-likelihood ratio. The mean
    # probability is added to each, or in a short test the rare n-grams would drown the rest.
    weights = (model.probabilities + model.probabilities.mean()) ** -0.5
    return svm_subsystem(lambda speech: weights * frequencies(model.counts(phone_bag(speech))), background)
