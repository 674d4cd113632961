"""Sentences to read aloud. Any words would do, since the verdict listens only to the voice."""

ENROLMENT = (
    "My voice is the only key that I never leave in another coat.",
    "The ferry was late again, so we shared a flask of ginger tea.",
    "Five yellow bicycles stood in the rain outside the judge's house.",
    "I usually choose the window seat, and then sleep the whole way.",
    "Our neighbour grows huge tomatoes in a bath behind his garage.",
    "Nothing beats the smell of fresh bread on a cold, bright morning.",
)
_CALLS = (
    (
        "Hello, I think that I left my card in a taxi last night.",
        "Please stop it, and send a new one to my office.",
    ),
    (
        "Good afternoon, I would like to change my address today.",
        "We are moving to the tall house by the old bridge.",
    ),
    (
        "There is a payment here that I do not remember making.",
        "Could you tell me which shop it went to, and when?",
    ),
    (
        "I am going abroad on Thursday for just over a month.",
        "Will you raise my daily limit until I come home?",
    ),
    (
        "My brother is buying a boat, and I promised to help him.",
        "Please move two thousand into his account by noon.",
    ),
)


def call(number: int) -> tuple[str, ...]:
    """Two sentences for a caller. They differ from the last caller's, and from the enrolment's."""
    return _CALLS[(number - 1) % len(_CALLS)]
