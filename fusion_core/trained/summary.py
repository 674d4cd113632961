"""A model in plain words: what was chosen, how well it did, and what each system adds."""

from collections.abc import Iterator

from fusion_core.evaluation.methods import METHODS
from fusion_core.evaluation.rules import PersonalFusion
from fusion_core.reporting.printing import aligned
from fusion_core.settings import Settings
from fusion_core.trained.model import Model


def describe_model(model: Model) -> list[str]:
    """All of it, as lines for a terminal."""
    table = [*aligned(weights_table(model)), *idle_systems(model)]
    return [*choice(model), "", *held_out_figures(model), "", *table, "", decision(model.settings)]


def choice(model: Model) -> Iterator[str]:
    method, data = METHODS[model.method], model.trained_on
    yield f"Method: {model.method}. {method.label_at(model.settings.relevance)}. {method.description}"
    counts = f"{data.client_trials:,} client and {data.impostor_trials:,} impostor trials"
    spoofs = f", and {data.spoof_trials:,} spoofs," if data.spoof_trials else ""
    yield f"Trained on {counts}{spoofs} of {f'{data.users:,}' if data.users else 'unnamed'} users."
    if data.spoof_trials and method.defends:
        share = model.settings.spoof_share
        yield f"It defends against spoofs, and expects them in {share:.0%} of the calls that are no client's."
    elif data.spoof_trials:
        yield "This method does not defend against spoofs, and has not learned from them. Use auto for that."
    if model.quality:
        yield f"It also reads each call's quality: {', '.join(model.quality)}."
    if model.flipped:
        yield f"It reverses the sign of {', '.join(model.flipped)} itself: give it the scores as they come."
    if model.samples:
        yield f"It holds personal samples of {len(model.samples):,} users."


def held_out_figures(model: Model) -> Iterator[str]:
    settings, held = model.settings, "users" if model.trained_on.users > 1 else "trials"
    yield f"Measured here, on {held} held out in turn:"
    samples = f"{settings.client_samples} client and {settings.impostor_samples} impostor samples"
    is_enrolled = METHODS[model.method].needs_enrolment and model.samples
    is_defended = "spoofs" in model.cross_validated
    against = ", against impostors" if is_defended else ""
    titles = {
        "global": f"The rule for everyone{against}",
        "spoofs": "The rule for everyone, against spoofs",
        "personal": f"With {'enrolment' if is_enrolled else samples}{against}",
    }
    for kind, each in model.cross_validated.items():
        # A defended rule is calibrated for a mixture, and so for neither of its parts.
        cllr = "" if is_defended else f", Cllr {each.cllr:.3f} (minimum {each.min_cllr:.3f})"
        yield f"  {titles[kind]}: EER {each.eer:.2%} ({each.eer_low:.2%} to {each.eer_high:.2%}){cllr}."
    if isinstance(model.rule, PersonalFusion) and model.personal_calibration is None:
        yield f"  It cannot take personal samples: no named user has trials enough to test with {samples}."


def weights_table(model: Model) -> list[list[str]]:
    """Headings, then a row for each system that is used."""
    rows = [
        [name, f"{each.weight:.2f}", f"{each.eer:.2%}", f"{round(each.added_cllr, 3) + 0:+.3f}"]
        for name, each in model.contributions.items()
    ]
    return [["System", "Weight", "EER alone", "Cllr without it"], *rows]


def idle_systems(model: Model) -> Iterator[str]:
    yield "A weight is the rise in the log-likelihood ratio for one standard deviation of the system's score."
    if idle := [name for name, each in model.contributions.items() if each.adds_nothing]:
        verb, them = ("adds", "it") if len(idle) == 1 else ("add", "them")
        yield (
            f"{', '.join(idle)} {verb} nothing that these trials can show: the rule for everyone does about "
            f"as well without {them}."
        )
    elif len(model.contributions) > 1:
        yield "Every system in the table adds something to the others."
    yield from (f"{name} adds nothing and is not used: it {why}." for name, why in model.left_out.items())


def decision(settings: Settings) -> str:
    return (
        f"A trial is accepted if its log-likelihood ratio is at least {settings.threshold:.3f}: the client "
        f"prior is {settings.client_prior:g}, a miss costs {settings.miss_cost:g} and a false accept "
        f"{settings.false_accept_cost:g}."
    )
