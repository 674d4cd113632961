"""The one glossary. A term in running text explains itself on hover, focus or touch."""

import re

from markupsafe import Markup, escape

GLOSSARY = {
    "P1": "The paper on sorted scores: Cheung, Mak and Kung, 2004.",
    "P2": "The paper on fusion adapted to each user: Fierrez-Aguilar and colleagues, 2005.",
    "client": "A caller who really is the person that they claim to be.",
    "impostor": "A caller who claims to be someone else.",
    "score": "A number for how much a recording sounds like the claimed person. Higher means client.",
    "threshold": "The score from which a caller is accepted.",
    "miss": "A client who is turned away. Also called a false rejection.",
    "false accept": "An impostor who is let in.",
    "equal error rate": "EER: the error rate at the threshold where both mistakes are equally common.",
    "DET curve": "Misses against false accepts, at every threshold. Nearer the lower left is better.",
    "utterance": "One stretch of speech, such as a sentence.",
    "frame score": "The score of a few hundredths of a second of speech: how much likelier it is from the "
    "client than from people in general, as a logarithm.",
    "fusion": "Making one score out of several.",
    "sorted fusion": "Sort two utterances' frame scores in opposite orders, pair them off, and give more "
    "weight to the one that lies farther from the prior score. Its rival is the plain average.",
    "prior score": "The frame score expected before the call, worked out at enrolment. Sorted fusion weighs "
    "each frame by its distance from it.",
    "gap": "The clients' mean fused score less the impostors'. The paper calls it the dispersion.",
    "system": "One way of scoring a recording, such as by its spectrum, its pitch or its words.",
    "global fusion": "One fusion rule for everyone, learned from other users' scores.",
    "local fusion": "A fusion rule learned from one user's few scores alone.",
    "adapted fusion": "The global rule, moved toward one user's own scores.",
    "strict samples": "No personal sample comes from the same recording session, or the same impostor, as "
    "the call that is tested. That is a bank's real case.",
    "auto": "Fusion Lab's own method. It allows for systems that overlap and for each call's quality, and "
    "learns from other users how far to trust personal samples.",
    "MAP": "Each client's model is adapted from a model of many voices (maximum a posteriori), and not "
    "trained on a few seconds of their speech alone.",
    "supervector": "A voice as a few thousand numbers: how its version of each of 64 sounds differs from the "
    "usual one.",
    "i-vector": "A voice as 150 numbers, estimated from the sounds that a recording holds. It suits "
    "short recordings.",
    "evidence": "The natural logarithm of how much likelier the call is from the client than from someone "
    "else: +2.3 is 10 to 1 for, and −2.3 is 10 to 1 against.",
    "relevance factor": "r: how many of a user's own scores the global rule is worth. 0 is local, ∞ global.",
}


def explained(text: str) -> Markup:
    """Text in which `[term]`, or `[words|term]`, carries its definition, and `**words**` are bold."""

    def tooltip(match: re.Match[str]) -> str:
        shown, term = match[1], match[2] or match[1]
        tip = Markup('<span class="term" tabindex="0">{}<span role="tooltip">{}</span></span>')
        return tip.format(Markup(shown), GLOSSARY[term])

    bold = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(text)))
    return Markup(re.sub(r"\[([^\]|]+)(?:\|([^\]]+))?\]", tooltip, bold))
