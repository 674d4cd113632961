"""The three-class results as sentences and tables, for the terminal, the page and the report."""

from collections.abc import Iterator

from fusion_core.evaluation.analyses.spoof_results import SpoofComparison, SpoofResult
from fusion_core.evaluation.results import Findings
from fusion_core.metrics.intervals import outcome
from fusion_core.reporting.wording.ratios import times_text
from fusion_core.reporting.wording.scoreboard import cost_text

TextTable = tuple[list[str], list[list[str]]]

# A system whose EER against a class is above this cannot be said to stop it.
_USELESS_EER = 0.1


def spoof_answer(findings: Findings) -> str:
    """What to use against the spoofs, beside the best system and the simple fusion. Without any, ""."""
    if (found := findings.spoofs) is None:
        return ""
    best, ours = found.best_system, found.results.get("auto_global")
    single = f"the best single system, {best.label}, has {best.sasv_eer.value:.2%}"
    if ours is None or not found.is_defended:
        return (
            f"Against impostors and spoofs together (SASV-EER), {single}. No fusion could learn to defend "
            "against spoofs, which takes other users' spoofs to train on: add some to the development scores."
        )
    simple, times = found.results["logistic"], found.ratio(ours.name, "logistic")
    answer = (
        f"Against impostors and spoofs together, defended auto fusion has a SASV-EER of "
        f"{ours.sasv_eer.value:.2%}, where {single} and logistic fusion {simple.sasv_eer.value:.2%}. "
        f"Against logistic fusion it makes {times_text(times)}: {outcome(times)}."
    )
    if personal := found.results.get("auto"):
        answer += f" With personal samples it has {personal.sasv_eer.value:.2%}."
    if ours.rates.spf_eer > _USELESS_EER:
        answer += (
            f" Its EER against spoofs alone is {ours.rates.spf_eer:.0%}: these systems do not stop them, so "
            "add the scores of a spoof detector that does."
        )
    return answer


def spoof_tables(found: SpoofComparison) -> dict[str, TextTable]:
    """By caption, each table's headings and rows. Names are users' text: escape them."""
    by_attack = {"EER of clients against each attack": _attack_table(found)} if found.attacks else {}
    return {_describe_trials(found): _figures_table(found), **by_attack}


def _describe_trials(found: SpoofComparison) -> str:
    users = f", {found.users:,} user{'s' * (found.users > 1)}" if found.users else ""
    counts = (
        f"{found.client_trials:,} client, {found.impostor_trials:,} impostor, {found.spoof_trials:,} spoof"
    )
    return f"With the spoofs: {counts}{users}"


def _figures_table(found: SpoofComparison) -> TextTable:
    rows = [
        {
            "System or method": each.label,
            "SV-EER": f"{each.rates.sv_eer:.2%}",
            "SPF-EER": f"{each.rates.spf_eer:.2%}",
            "SASV-EER": f"{each.rates.sasv_eer:.2%}",
            "95% interval": f"{each.sasv_eer.low:.2%} to {each.sasv_eer.high:.2%}",
            "Min a-DCF": cost_text(each.rates.min_a_dcf),
            "Actual a-DCF": cost_text(each.rates.actual_a_dcf),
            "Min cost": cost_text(each.min_cost),
            "Actual cost": cost_text(each.actual_cost),
        }
        for each in found.results.values()
    ]
    return list(rows[0]), [list(row.values()) for row in rows]


def _attack_table(found: SpoofComparison) -> TextTable:
    """A row for each attack, for the best system against each class and the trained fusions."""
    voice = min(found.systems, key=lambda each: each.rates.sv_eer)
    detector = min(found.systems, key=lambda each: each.rates.spf_eer)
    shown = [each for each in found.results.values() if each in (voice, detector) or _is_trained(each)]
    rows = [
        [
            attack + " *" * (attack in found.unseen_attacks),
            f"{count:,}",
            *(f"{each.attacks[attack].eer:.2%}" for each in shown),
        ]
        for attack, count in found.attacks.items()
    ]
    return ["Attack", "Spoofs", *(each.label for each in shown)], rows


def _is_trained(result: SpoofResult) -> bool:
    return result.is_fusion and result.name != "sum"


def spoof_notes(findings: Findings) -> Iterator[str]:
    """What the headings mean, and what not to take at face value."""
    if (found := findings.spoofs) is None:
        return
    yield (
        "SV-EER sets clients against impostors, SPF-EER against spoofs, and SASV-EER against both. The "
        "a-DCF has the priors and costs of ASVspoof 5. The two costs are the same measure at your own, with "
        f"spoofs as {findings.settings.spoof_share:.0%} of the calls that are not a client's."
    )
    yield "The other tables and charts are of real speech alone, and their fusions are undefended."
    if "auto" in found.results:
        yield (
            f"{found.adapted_users:,} of the {found.users:,} users have enough personal samples, which are "
            "all real speech. Only the last row is given them."
        )
    if found.unseen_attacks:
        yield "An attack marked * is one that the fusions did not meet in training."
    elif found.is_defended and found.attacks:
        yield "The fusions were trained on these same attacks, so expect more errors on new ones."
    yield "The intervals do not allow for other kinds of attack than these."
    if names := "; ".join(each.name for each in found.systems if each.is_reversed):
        yield f"Impostors or spoofs outscore clients ({names}), so this table reverses the sign."
