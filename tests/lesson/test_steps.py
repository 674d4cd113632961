"""Each step's picture, as a link opens it, is read back into an option and set against the answer."""

import re

import numpy as np
import pytest
from markupsafe import Markup

from fusion_core import dispersion, fuse_utterances
from fusion_core.teaching.score_cards import CARDS
from ui.deck.screen import leaves, screen
from ui.deck.state import view_of
from ui.deck.step import Chart
from ui.views.lesson.deck import DECK
from ui.views.lesson.steps.bells import planes

ASKING = [name for name, step in DECK.named.items() if step.question]


class Shown:
    def __init__(self, name, **link):
        self.step = DECK.named[name]
        self.view = view_of(self.step, {"guess": "skip"} | {key: str(value) for key, value in link.items()})
        self.scene = self.step.scene(self.view)
        self.blocks = {block.key: block for block in leaves(self.scene.blocks)}

    def traces(self, key, name=None):
        traces = self.blocks[key].picture.at(self.view.sweep.index)["data"]
        return [trace for trace in traces if name is None or trace.get("name") == name]

    def labels(self, key):
        return [text.strip() for trace in self.traces(key) for text in trace.get("text", ())]

    @property
    def sentence(self):
        content = self.blocks["sentence"].content
        return Markup(content if isinstance(content, str) else content(self.view.sweep.index)).striptags()

    @property
    def reason(self):
        return re.sub(r'<span role="tooltip">.*?</span>|<.*?>', "", str(self.step.question.answer().reason))


def numbers(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"[+−-]?\d+(?:\.\d+)?", text)]


def direction(change, up, level, down, *, slight=0.0):
    return level if abs(change) <= slight else up if change > 0 else down


def read_threshold(shown):
    (clients,), (impostors,) = (shown.traces("callers", name) for name in ("Clients", "Impostors"))
    return "yes" if min(clients["x"]) > max(impostors["x"]) else "no"


def read_order(shown):
    spoken, shuffled = (numbers(block.picture.title)[-1] for block in shown.blocks.values())
    assert not np.array_equal(*(shown.traces(key)[0]["z"] for key in shown.blocks))
    return "same" if spoken == shuffled else "changes"


def read_balance(shown):
    (discs,) = shown.traces("balance", "Frame scores")
    sizes = dict(zip(discs["x"], discs["marker"]["size"], strict=True))
    return direction(sizes[2] - sizes[-1], "high", "same", "low")


def read_cards(shown):
    bars = {
        name: shown.traces("scores", label)[0]["x"][1] for name, label in shown.step.question.options.items()
    }
    assert numbers(shown.labels("cards")[-1])[-1] == pytest.approx(bars[shown.view["pairing"]], abs=0.005)
    assert shown.view["pairing"] == max(bars, key=bars.get)
    return shown.view["pairing"]


def read_cloud(shown):
    plain, *_, opposite = shown.traces("means", "Impostors")[0]["x"]
    return direction(opposite - plain, "rises", "stays", "falls", slight=0.005)


def read_errors(shown):
    equal, ordered = (shown.traces("eer", name)[-1]["y"][0] for name in ("Equal weight", "Sorted"))
    return direction(ordered / equal - 1, "rises", "stays", "falls", slight=0.1)


def read_seven(shown):
    *alone, fused = shown.traces("bars", "EER")[0]["x"]
    assert len(alone) == 7
    return "yes" if fused < min(alone) else "no"


def read_bells(shown):
    crowd, adapted = (
        numbers(label)[0] for label in shown.labels("bells") if label.startswith(("Crowd", "Adapted"))
    )
    return direction(adapted - crowd, "up", "stays", "down")


def read_blend(shown):
    winners = set()
    for group in ("This user, this draw", "This user, all 20 draws", "All 50 users"):
        rules = {"local": "User's own", "adapted": "Blend", "global": "Crowd's"}
        winners.add(min(rules, key=lambda rule: shown.traces("errors", f"{group}: {rules[rule]}")[0]["x"][1]))
    assert all(shown.traces("plane", label) for label in rules.values())
    (winner,) = winners
    return winner


def read_alike(shown, population="Users all alike"):
    return direction(shown.traces("harm", population)[-1]["y"][0], "harms", "same", "helps")


READINGS = {
    "1": (read_threshold, "no"),
    "2": (read_order, "same"),
    "3": (read_balance, "high"),
    "4": (read_cards, "opposite"),
    "4b": (read_cloud, "falls"),
    "5": (read_errors, "stays"),
    "6": (read_seven, "no"),
    "7": (read_bells, "up"),
    "7b": (read_blend, "adapted"),
    "8": (read_alike, "harms"),
}


@pytest.mark.parametrize("name", ASKING)
def test_the_picture_as_it_opens_shows_the_answer(name):
    read, option = READINGS[name]
    shown = Shown(name)
    assert read(shown) == shown.step.question.answer().option == option
    controls = shown.step.controls()
    assert len(controls) <= 2 >= sum(isinstance(block, Chart) for block in shown.blocks.values())
    assert all(control.stops[-1] == control.default for control in controls if getattr(control, "stops", ()))


@pytest.mark.parametrize(
    ("name", "link", "option"),
    [
        ("3", {"prior": 1}, "low"),
        ("3", {"prior": 0.5}, "same"),
        ("4b", {"prior": -2}, "rises"),
        ("4b", {"prior": -1}, "stays"),
        ("5", {"priors": "personal"}, "falls"),
        ("5", {"prior": -3}, "rises"),
        ("7", {"scorer": "low"}, "down"),
        ("7", {"r": "inf"}, "stays"),
        ("8", {"r": "inf"}, "same"),
    ],
)
def test_the_controls_reach_the_other_options(name, link, option):
    assert READINGS[name][0](Shown(name, **link)) == option


def test_the_other_options_have_their_mark_in_the_opening_picture():
    # Steps 2, 4 and 7b draw every option at once, which their readings rely on.
    assert "The two groups overlap" in Shown("1").labels("callers")
    assert read_alike(Shown("8"), "Users who differ") == "helps"
    seven = Shown("6")
    best = min(seven.traces("bars", "EER")[0]["x"][:7])
    assert [best, best] in [list(trace["x"]) for trace in seven.traces("bars")]


@pytest.mark.parametrize(
    ("name", "key", "giveaway"),
    [
        ("1", "callers", "overlap"),
        ("3", "balance", "%"),
        ("4", "cards", "%"),
        ("6", "bars", "fusion"),
        ("7", "bells", "Adapted"),
        ("7b", "plane", "Blend"),
        ("8", "harm", "all alike"),
    ],
)
def test_the_picture_keeps_the_answer_until_the_guess(name, key, giveaway):
    def said(shown):
        return str(
            [(each.get("name"), each.get("text"), each.get("customdata")) for each in shown.traces(key)]
        )

    assert giveaway in said(Shown(name))
    assert giveaway not in said(Shown(name, guess=""))


@pytest.mark.parametrize("name", DECK.named)
def test_every_frame_and_equation_can_be_drawn_without_the_app(name):
    shown = Shown(name)
    parts = screen(DECK, name, shown.view, shown.scene, offline=True)["parts"]
    assert shown.blocks.keys() <= parts.keys()
    assert not shown.step.question or all("<math" in each for each in parts["maths"]["frames"].values())


def test_the_released_step_numbers_keep_their_subjects():
    subjects = ["threshold", "order", "counts more", "should meet", "Wider gap", "seven", "Adapted", "alike"]
    assert all(subject in DECK.named[str(number)].title for number, subject in enumerate(subjects, 1))


def test_the_slider_finds_the_figures_that_the_threshold_step_quotes():
    shown = Shown("1")
    told = [
        numbers(shown.blocks["sentence"].content(index))[::2] for index in range(len(shown.view.sweep.values))
    ]
    let_in, level = numbers(shown.reason)
    assert let_in == min(impostors for clients, impostors in told if not clients)
    assert told[shown.view.sweep.index] == [level, level]
    assert len(shown.traces("callers", "Mistakes")[0]["x"]) == 2 * level


@pytest.mark.parametrize(
    ("pairing", "method"), [("spoken", "zero-sum"), ("opposite", "sorted"), ("same", None)]
)
def test_the_gap_follows_the_pairing(pairing, method):
    gap = numbers(Shown("4b", pairing=pairing).sentence)[-1]
    # In the same order every pair of a class differs by the same amount: 0.4 for clients, 0.6 for impostors.
    assert (
        gap == pytest.approx(dispersion(0, method=method), abs=0.005) if method else 2 < gap < 2 + 0.2 + 0.3
    )


def test_the_step_on_alike_users_quotes_only_the_harm():
    shown = Shown("8")
    crowd, adapted = numbers(shown.reason)
    assert "more errors" in shown.sentence and "fewer" not in shown.sentence
    assert numbers(shown.sentence)[-1] == pytest.approx(100 * (adapted / crowd - 1), abs=2)


def columns(moment, pairing="opposite"):
    """The cards of each column from top to bottom, and their heights."""
    (cards,) = Shown("4", moment=moment, pairing=pairing).traces("cards", "Frame scores")
    scores, heights = np.reshape(numbers(" ".join(cards["text"])), (2, -1)), cards["y"].reshape(2, -1)
    return np.take_along_axis(scores, heights.argsort(), axis=1), np.sort(heights)


def test_the_cards_sort_then_tip_toward_the_one_farther_from_the_prior():
    assert np.array_equal(columns(0)[0], CARDS)
    assert np.array_equal(
        columns(1)[0], fuse_utterances(CARDS, method="sorted", prior_score=0, prior_variance=1).streams
    )
    assert np.array_equal(*columns(2)[1])
    (left, right), (left_depth, right_depth) = columns(3, "spoken")
    assert np.array_equal(left_depth > right_depth, abs(left) > abs(right))


@pytest.mark.parametrize("pairing", ["spoken", "same", "opposite"])
def test_the_printed_cards_add_up_by_hand(pairing):
    shown = Shown("4", pairing=pairing)
    total, count, score = numbers(shown.labels("cards")[-1])
    assert sum(numbers(" ".join(shown.traces("cards", "Fused")[0]["text"]))) == pytest.approx(total)
    assert round(total / count, 2) == score


def test_the_bell_slides_and_narrows_toward_the_four_samples():
    def bell(r, name="Adapted clients"):
        (curve,) = Shown("7", r=r).traces("bells", name)
        return curve["x"][curve["y"].argmax()], 1 / (curve["y"].max() * np.sqrt(2 * np.pi))

    samples = Shown("7").traces("bells", "4 client samples")[0]["x"]
    means, stds = np.transpose([bell(r) for r in ("inf", 4, 1, 0)])
    assert (means[0], stds[0]) == bell(1, "Crowd's clients")
    assert (means[-1], stds[-1]) == pytest.approx((samples.mean(), samples.std()), abs=0.01)
    assert (np.diff(means) > 0).all() and (np.diff(stds) < 0).all()


def test_the_plane_steps_door_leads_to_the_user_and_draw_on_show():
    (door,) = Shown("7b").scene.actions
    assert (door.settings["user"], door.settings["draw"]) == planes().typical()
