"""`fusion-lab verify`: enrol a voice and test recordings against it."""

import argparse
import json
import textwrap
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fusion_core.errors import InputError

if TYPE_CHECKING:
    from fusion_core.verdict.recordings import Recording

_ROLES = {"enrol": "enrolment", "test": "test", "others": "other people's"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def files(flag: str, help: str, *, required: bool = False) -> None:
        parser.add_argument(
            flag, nargs="+", action="extend", default=[], required=required, metavar="FILE", help=help
        )

    files("--enrol", "the client's recordings: six sentences are ample", required=True)
    files("--test", "the recordings to judge, all of one speaker: two sentences are ample", required=True)
    files("--others", "a few other people, recorded in the same way, to sharpen the decision")
    parser.add_argument(
        "--channel",
        action="append",
        default=[],
        type=_channel,
        metavar="[WHERE=]N",
        help="the channel to hear, from 1, if a file has several. WHERE is enrol, test, others or a file",
    )
    parser.add_argument("--handset", help="send the tests through a simulated handset, such as el1, and GSM")
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")


def run(args: argparse.Namespace) -> None:
    from fusion_core.reporting.wording.verdict import SHARE_NAMES
    from fusion_core.verdict.recordings import gather
    from fusion_core.verification import enrol, verify

    channels = dict(args.channel)
    paths = [path for flag in _ROLES for path in getattr(args, flag)]
    if unknown := set(channels) - {"", *_ROLES, *paths, *(Path(path).name for path in paths)}:
        raise InputError(
            f"--channel names {min(unknown)}, which is not enrol, test, others or one of the files."
        )
    enrolment, tests, others = (
        gather(getattr(args, flag), role, load=partial(_load, flag, channels))
        for flag, role in _ROLES.items()
    )
    verdict = verify(enrol(enrolment), tests, others=others, handset=args.handset)
    if args.json:
        print(json.dumps(verdict.to_dict(), indent=2))
        return
    print(f"{verdict.decision.capitalize()} (score {verdict.score:+.2f}; match from +1, no match from -1)")
    for paragraph in (verdict.explanation, *(f"- {remedy}" for remedy in verdict.advice), *verdict.notes):
        # Not every terminal's encoding has the true minus sign.
        print(textwrap.fill(paragraph.replace("−", "-"), 100, break_long_words=False))
    print("\nEvidence for the client, as a log-likelihood ratio:")
    for name, share in verdict.shares.items():
        print(f"  {SHARE_NAMES[name]:21}{'no weight' if name in verdict.unweighted else f'{share:+z.2f}':>9}")
    print(
        f"  {'All together':21}{verdict.fused_llr:+9.2f}{' (set aside)' * (verdict.llr != verdict.fused_llr)}"
    )
    print(f"\nThe paper's fused scores (prior score {verdict.prior_score:+.3f}):")
    for method, score in verdict.scores.items():
        print(f"  {method:9} {score:+.3f}")


def _channel(text: str) -> tuple[str, int]:
    where, _, number = text.rpartition("=")
    if not number.isdecimal() or int(number) < 1:
        raise argparse.ArgumentTypeError(
            f"{text} is no channel. Give 1 for the left, 2 for the right, or test=2."
        )
    return where, int(number)


def _load(flag: str, channels: dict[str, int], path: str, *, name: str | None) -> "Recording":
    """The most particular `--channel` that covers the file applies."""
    from fusion_core.audio.decoding import ChannelQuestion
    from fusion_core.verdict.recordings import load_recording

    channel = next(
        (channels[where] for where in (path, Path(path).name, flag, "") if where in channels), None
    )
    try:
        return load_recording(path, name=name, channel=channel)
    except ChannelQuestion as question:
        raise InputError(
            f"{question} Add --channel 1 for every file, --channel {flag}=1 for those after --{flag}, or "
            "--channel FILE=1 for one."
        ) from question
