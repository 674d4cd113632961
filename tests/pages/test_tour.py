import html
import re
from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fusion_core.metrics.intervals import GAIN, LOSS, Interval
from fusion_core.teaching.call_centre import NO_CHECK, ONE_CHECK, Budget, Business, per_thousand
from fusion_core.teaching.cloned_voices import cloned_voices
from fusion_core.teaching.tour_study import FUSED, NOISY, ONE_ADAPTED, QUIET, Change, tour_study
from ui.deck.screen import leaves
from ui.deck.state import view_of
from ui.deck.step import Door, Download, Text
from ui.views.tour import findings
from ui.views.tour.costs import FIGURES
from ui.views.tour.deck import DECK

JARGON = re.compile(
    r"\b(EER|DET|GMM|SVM|MFCC|P1|P2|threshold|prior|likelihood|variance|client)\b", re.IGNORECASE
)
KEYS = [each.key for each in FIGURES]
NUMBER = r"\d[\d,]*(?:\.\d+)?"


def opened(screen, **link):
    """A screen's HTML by key, as this link opens it, and its buttons."""
    step = DECK.steps[screen - 1]
    view = view_of(step, {key: str(value) for key, value in link.items()})
    scene = step.scene(view)
    texts = {each.key: each.content for each in leaves(scene.blocks) if isinstance(each, Text)}
    shown = {key: str(each(view.sweep.index) if callable(each) else each) for key, each in texts.items()}
    return shown | {"actions": scene.actions}


def summary(**link):
    return next(str(each.text) for each in opened(7, **link)["actions"] if isinstance(each, Download))


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def numbers(markup):
    return [Decimal(each.replace(",", "")) for each in re.findall(NUMBER, words(markup))]


def rows(table):
    """The cells of each row, by its name."""
    found = re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', table, re.S)
    return {name: re.findall(r"<td[^>]*>(.*?)</td>", cells, re.S) for name, cells in found}


def amounts(high):
    return st.sampled_from([0, 1, 2.5, 20, 1000]) | st.floats(0, high) | st.floats(0, 100)


@given(
    figures=st.tuples(st.integers(1, 10**9) | st.floats(1, 5000), amounts(1000), amounts(1e9), amounts(1e9)),
    calls=st.sampled_from([QUIET, NOISY]),
)
@example(figures=(2000, 1, 10, 3000), calls=QUIET)
@example(figures=(100_000, 1, 20, 100), calls=NOISY)
@example(figures=(100_000, 5, 5, 1000), calls=QUIET)
@example(figures=(100_000, 5, 5, 1000), calls=NOISY)
def test_every_printed_cost_multiplies_out_and_only_a_sure_saving_is_bold(figures, calls):
    link = dict(zip(KEYS, figures, strict=True))
    screen, business = opened(6, data=calls, **link), Business.of(**link)
    band = Budget.of(business, tour_study()[calls].bands).band
    table = screen["costs"]
    assert table in summary(data=calls, **link)
    customers, impostors = numbers(re.search("<caption>.*</caption>", table)[0])
    assert (customers + impostors, 1000 * impostors) == (
        business.calls,
        business.calls * business.impostors_per_thousand,
    )
    at_stake, costs = impostors * business.fraud_cost, {}
    assert next(iter(rows(table))) == "No check at all"
    for way, cells in zip(band.rates, rows(table).values(), strict=True):
        locked_out, each_lockout, let_in, each_fraud, costs[way] = numbers(" ".join(cells[:3]))
        assert (each_lockout, each_fraud) == (business.lockout_cost, business.fraud_cost)
        assert locked_out * each_lockout + let_in * each_fraud == costs[way]
        for count, among, rate in zip(
            (locked_out, let_in), (customers, impostors), band.rates[way], strict=True
        ):
            assert abs(count - among * Decimal(rate)) <= min(
                Decimal("0.5"), max(among / 200, Decimal("1e-4"))
            )
        if way != NO_CHECK:
            told = cells[-1]
            rival = ONE_CHECK if "one check" in told else NO_CHECK
            saving = sum(numbers(told)) * (-1 if "more" in told else 1)
            assert saving == costs[rival] - costs[way] <= at_stake
            assert ("<b>" in told) == (saving > 0 and (way, rival) in band.sure)
            assert "<b>" in told or saving <= 0 or "could be chance" in told
    assert costs[NO_CHECK] == at_stake

    choice, *clones = screen["sentence"].split("<br>")
    assert all(number <= at_stake for number in numbers(choice))
    sure = {costs[rival] - costs[way] for way, rival in band.sure}
    assert set(numbers(" ".join(re.findall("<b>.*?</b>", choice)))) <= sure
    assert len(clones) == 2
    for locked_out, each_lockout, let_in, each_fraud, cost in map(numbers, clones):
        assert locked_out * each_lockout + let_in * each_fraud == cost


def test_where_fraud_is_cheap_the_advice_is_to_buy_nothing():
    assert "buy no check yet" in opened(7, **dict(zip(KEYS, (100_000, 1, 20, 100), strict=True)))["advice"]
    assert "start with one good check" in opened(7)["advice"]
    assert "start with one check, learning the customer" in opened(7, data=NOISY)["advice"]


def test_one_baseline_runs_through_the_screens():
    baseline = per_thousand(tour_study()[QUIET].baseline)
    assert numbers(opened(2)["crowds"]) == [baseline, 1000, baseline, 1000]
    assert numbers(opened(2)["sentence"])[0] == baseline
    *_, best, _ = rows(opened(3)["checks"]).values()
    ways = rows(opened(4)["ways"])
    assert numbers(best[1]) == numbers(ways["One good check"][0]) == [baseline]
    assert numbers(best[2]) == numbers(ways["Seven checks fused"][0])


@pytest.mark.parametrize("calls", [QUIET, NOISY])
@pytest.mark.parametrize("count", range(1, 8))
def test_the_checks_that_are_on_add_up_and_only_a_clear_gain_is_bold(calls, count):
    screen = opened(3, checks=count, data=calls)
    *checks, total = rows(screen["checks"]).values()
    points = [int(words(row[0]).split()[0].replace("−", "-")) for row in (*checks, total) if row[0]]
    assert (len(points), sum(points[:-1])) == (count + 1, points[-1])
    assert ("let in" in total[0]) == (points[-1] >= 0)
    rungs = list(tour_study()[calls].ladder.values())[:count]
    assert ["<b>" in row[2] for row in checks[:count]] == [rung.ratio.high < 1 for rung in rungs]
    assert ("Fusion pays" in screen["sentence"]) == (rungs[:5][-1].ratio.high < 1)
    if count == 7:
        assert points[-2] < 0 < points[-1]


def test_the_fixed_words_about_clones_are_true_of_the_measurements():
    alone, detector, _, fused = (numbers(" ".join(row)) for row in rows(opened(5)["clones"]).values())
    assert alone[1] > 500 and detector[0] > 500 and max(fused) < 50
    assert 0 < fused[0] - alone[0] < 20
    assert numbers(opened(6)["sentence"].split("<br>")[1])[2] == (alone[1] + 1) // 2  # Of 500 impostors.
    assert numbers(opened(5)["sentence"]) == [alone[1], detector[0], fused[1], fused[0]]
    assert [alone[1], fused[1]] == numbers(opened(7)["found"].split("against clones")[1])[:2]
    ratios = [each.ratio.value for changes in findings.findings().values() for each in changes.values()]
    assert findings.clones().ratio.value == min(ratios)
    strictest = cloned_voices().let_in["asv_ecapa"][-1].spoof
    assert numbers(rows(opened(5, clone_lockouts=50)["clones"])["Voice check alone"][1]) == [
        per_thousand(strictest)
    ]


def test_the_last_screen_says_where_each_idea_paid_and_where_it_did_not():
    screen = opened(7)
    paid, unclear, harm = map(words, screen["found"].split("<h2>")[1:])
    for idea, gain, no_gain in [
        ("Fusing five weak checks", "on quiet calls", "on noisy calls"),
        ("Learning the customer", "on noisy calls", "on quiet calls"),
        ("Sorted fusion", "on short sentences", "on audiobooks"),
    ]:
        assert f"{idea}, {gain}: from" in paid and f"{idea}, {no_gain}." in unclear
    assert "a few calls too much, on quiet calls" in harm
    assert screen["found"].count("<b>") == paid.count(": from")
    gap = tour_study()[QUIET].sexes["false_accept"]
    uneven = f"{per_thousand(gap.women)} female impostors in 1,000, and {per_thousand(gap.men)} male"
    assert uneven in screen["cautions"] and uneven in opened(7, data=NOISY)["cautions"]
    doors = [(each.page, each.settings["case"]) for each in screen["actions"] if isinstance(each, Door)]
    assert doors == [("verify", "stage"), ("verify", "yours")]


def test_the_advice_follows_the_measurements(monkeypatch):
    assert "On noisy calls, learn each customer." in opened(7)["advice"]
    assert "added little" in opened(7)["advice"]
    loss, gain = Change(0.1, 0.2, Interval(2, 1.5, 2.5)), Change(0.2, 0.1, Interval(0.5, 0.4, 0.6))
    assert (loss.outcome, gain.outcome) == (LOSS, GAIN)
    monkeypatch.setitem(tour_study()[NOISY].ways, ONE_ADAPTED, loss)
    monkeypatch.setitem(tour_study()[QUIET].ways, FUSED, gain)
    monkeypatch.setattr(findings, "clones", lambda: loss)
    screen = opened(7)
    assert not re.search("learn each|clone detector|added little", screen["advice"])
    assert "Ours paid on quiet calls" in screen["advice"]
    assert "Learning the customer, on noisy calls" in screen["found"].split("It did harm")[1]
    assert "Learning pays" not in opened(4)["sentence"]


@pytest.mark.parametrize(
    ("screen", "key", "column"), [(3, "checks", 2), (4, "ways", 1), (5, "clones", 1), (6, "costs", 2)]
)
def test_a_slide_shows_its_screens_figures(screen, key, column):
    step = DECK.steps[screen - 1]
    picture = next(each for each in leaves(step.scene(view_of(step, {})).blocks) if each.key == key).slide()
    cells = [row[column] for row in rows(opened(screen)[key]).values()]
    assert picture.figure["data"][-1]["x"] == [numbers(cell)[0] for cell in cells if cell]


def test_a_clicker_walks_seven_plain_screens_that_fit_a_laptop(visit):
    viewer = visit("tour?guess=B")
    for number in range(1, 8):
        text = viewer.text()
        assert f"{number} of 7" in viewer.page.locator(".deck nav").first.inner_text()
        assert not JARGON.search(text)
        assert viewer.page.locator(".deck").evaluate("tour => tour.getBoundingClientRect().bottom") < 768
        viewer.page.keyboard.press("PageDown")
        viewer.settle()
    assert viewer.click("Try it with a volunteer").page.url.endswith("verify?case=stage")


def test_the_verdicts_wait_for_the_guess():
    assert not any(key.startswith("verdict") for key in opened(1))
    revealed = opened(1, guess="A")
    assert "Someone else" in revealed["verdict-A"] and "Same voice" in revealed["verdict-B"]
    assert DECK.steps[0].question.answer().option == "B"


def test_strictness_trades_one_mistake_for_the_other_under_the_hand(visit):
    viewer = visit("tour?screen=2")
    _, _, let_in, _ = numbers(viewer.readout("crowds"))
    viewer.hold("Strictness", 1)
    locked_out, _, fewer, _ = numbers(viewer.settle().readout("crowds"))
    assert 495 <= locked_out <= 505 and fewer < let_in


def test_the_rooms_figures_reach_the_costs_and_a_one_page_summary(visit):
    viewer = visit("tour?screen=6").click("Noisy")
    for label, typed in {"Calls a month": "2,500,000", "Cost of a lockout": "2,50"}.items():
        viewer.page.get_by_label(label).fill(typed)
        viewer.page.get_by_label(label).press("Enter")
        viewer.settle()
    table = viewer.readout("costs")
    assert "noisy calls: 2,487,500 customers" in table and "× 2.5 " in table
    with viewer.click("Next").page.expect_download() as download:
        viewer.click("Download the one-page summary")

    sheet = viewer.page.context.browser.new_page()
    sheet.set_content(download.value.path().read_text("utf-8"))
    assert numbers(sheet.inner_text(".costs")) == numbers(table)
    assert viewer.readout("advice") in " ".join(sheet.inner_text("body").split())
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", sheet.pdf(format=paper))) == 1
    sheet.close()
