"""The shipped runs of P1's experiment, and a folder that the first release wrote."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fusion_core import InputError, eer, fuse_utterances
from fusion_core.audio.features import speech_features
from fusion_core.audio.handsets import HANDSETS, phone_line
from fusion_core.evaluation.analyses.sorted_run import PER_SPEAKER, SYSTEMS
from fusion_core.experiments.corpus.pieces import cut_speech, speaker_generator
from fusion_core.experiments.corpus.speakers import read_corpus
from fusion_core.experiments.runner import Runner
from fusion_core.experiments.sorted import models
from fusion_core.experiments.sorted_results import SHIPPED_RUNS, load_run, paper_ratio, paper_table
from fusion_core.fusion.utterances import UTTERANCE_METHODS
from fusion_core.metrics.intervals import Interval
from fusion_core.models.gmm import train_gmm
from fusion_core.reporting.wording.ratios import ratio_text
from fusion_core.reporting.wording.sorted_run import conclusion, idea_rows, results_text, sorting_rows
from fusion_core.systems.gmm_ubm import GmmUbm
from fusion_core.systems.supervector_system import train_supervector_system
from fusion_core.systems.transformation import fit_transformation

RELEASED = Path(__file__).parent / "released_sorted"
shipped = pytest.mark.parametrize("folder", SHIPPED_RUNS, ids=lambda folder: folder.name)


@shipped
def test_the_shipped_table_follows_from_the_shipped_scores(folder):
    run, scores = load_run(folder), pd.read_csv(folder / "scores.csv.gz")
    for handset, rows in scores.groupby(scores.probe.str.split("/").str[0]):
        client, impostor = rows[rows.label == "client"], rows[rows.label == "impostor"]
        for system in scores.columns[4:]:
            rate = eer(client=client[system], impostor=impostor[system])
            assert run.eer(system, handset).value == pytest.approx(rate, abs=5e-4)
    for measure in ("eer", PER_SPEAKER):
        for system in SYSTEMS:
            for column in run.sweep.columns:
                swept = run.sweep.curve(measure, system, column)[run.sweep.home]
                assert swept == pytest.approx(run.eer(system, column, measure=measure).value, abs=1e-6)
        low = run.ratio("sorted-low-prior", "equal", measure=measure).value
        assert run.sweep.times_equal(measure, "sorted")[0] == pytest.approx(low, abs=1e-4)


@shipped
def test_no_shipped_speaker_has_two_roles_at_once(folder):
    uses = pd.DataFrame(json.loads((folder / "utterances.json").read_text()))
    assert uses.groupby(["rotation", "speaker"]).role.nunique().max() == 1
    kinds = uses.use.str.split().str[0]
    assert kinds.groupby([uses.rotation, uses.recording]).nunique().max() == 1
    assert uses[uses.role == "evaluation"].speaker.nunique() == load_run(folder).protocol.clients >= 48


@pytest.fixture(scope="module")
def replication(shared, tmp_path_factory):
    """The background's recordings, four clients' enrolments, and their 36 first trials on handset cb3."""
    with pytest.MonkeyPatch.context() as patch, Runner(tmp_path_factory.mktemp("out")) as runner:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        corpus = read_corpus(shared / "speech/speechocean762", runner)
        pieces = models.read_background(corpus.with_role("background"), runner, 0)
    users, calls = corpus.with_role("evaluation")[:4], {}
    for speaker in (*users, *corpus.with_role("impostor")):
        hiss, pair = speaker_generator(speaker, 0), cut_speech(speaker, 0, apart=True).tests[0]
        for handset in ("cb1", "cb2", "cb3"):
            call = [phone_line(piece.samples, handset, seed=hiss) for piece in pair]
        calls[f"cb3/{speaker.id}/1"] = call
    enrolments = {user.id: [piece.samples for piece in cut_speech(user, 0).enrolment] for user in users}
    scores = pd.read_csv(SHIPPED_RUNS[0] / "scores.csv.gz", dtype={"user": str})
    trials = scores[scores.user.isin(list(enrolments)) & scores.probe.isin(list(calls))]
    assert len(trials) == 36
    return [[piece.samples for piece in own] for own in pieces], enrolments, calls, trials


def typical_error(scores, shipped):
    """In standard deviations of the shipped scores. With their processor and libraries, it is 0.

    Another processor redraws the codec's noise, and another scikit-learn can settle on another UBM. That
    gives up to 0.04 for P1's scores, 0.10 on MAP models and 0.13 for supervectors. It is a median because the
    run took one call in 25 for another handset, and the slice identifies none.
    """
    return np.median(np.abs(np.subtract(scores, shipped))) / shipped.std()


def test_todays_code_gives_a_slice_of_the_papers_scores(replication):
    background, enrolments, calls, trials = replication
    features, hiss = [list(map(speech_features, own)) for own in background], np.random.default_rng(0)
    system = GmmUbm(models.train_ubm(features, 0), models.sample(features))
    heard = [speech_features(phone_line(each, "cb3", seed=hiss)) for each in models.sample(background)]
    undo = fit_transformation(np.concatenate(heard), system.ubm)
    scores = pd.DataFrame(np.nan, trials.index, [*UTTERANCE_METHODS, "map"])
    for user, probes in trials.groupby("user").probe:
        speech = list(map(speech_features, enrolments[user]))
        paper, adapted = system.enrol(speech, train_gmm(np.concatenate(speech), 32)), system.enrol(speech)
        for row, probe in probes.items():
            call = [undo(speech_features(samples)) for samples in calls[probe]]
            for name in scores:
                model, method = (adapted, "equal") if name == "map" else (paper, name)
                prior = {"prior_score": model.prior_score, "prior_variance": model.prior_variance}
                fused = fuse_utterances(list(map(model.frame_scores, call)), method=method, **prior)
                scores.loc[row, name] = fused.score
    for name in scores:
        assert typical_error(scores[name], trials[name]) < (0.15 if name == "map" else 0.06), name


def test_todays_code_gives_a_slice_of_the_supervector_scores(replication):
    background, enrolments, calls, trials = replication
    system = train_supervector_system(background, seed=0)
    clients = list(map(system.enrol, enrolments.values()))
    ladder = system.score(clients, list(map(system.embed, calls.values())))
    table = pd.DataFrame(list(ladder.values())[-1], list(enrolments), list(calls))
    assert typical_error([table.loc[row.user, row.probe] for row in trials.itertuples()], trials.best) < 0.25


def test_the_manuals_tables_are_the_shipped_ones():
    manual = (Path(__file__).parents[2] / "docs/sorted-experiment.md").read_text("utf-8")
    for row in sorting_rows(map(load_run, SHIPPED_RUNS)):
        assert f"| {row.group} | {row.label} | {ratio_text(row.ratio)} |" in manual


def test_the_shipped_figures_bear_out_the_explanation_on_the_page():
    replication, audiobooks = (load_run(folder).diagnostics for folder in SHIPPED_RUNS)
    assert replication["misses_lowered"] < 0.1 and 0.4 < audiobooks["misses_lowered"] < 0.6
    assert audiobooks["client_spread_equal"] == pytest.approx(
        2 * replication["client_spread_equal"], rel=0.15
    )
    assert 0.7 < audiobooks["misses_made"] / audiobooks["misses_mended"] < 1
    for figures in (replication, audiobooks):
        assert figures["rank_agreement"] > 0.98
        assert figures["midpoint_spread_sorted"] < 0.8 * figures["midpoint_spread_equal"]


def test_a_folder_of_the_first_release_opens_with_all_that_it_holds():
    run = load_run(RELEASED)
    assert (run.protocol.clients, run.protocol.rotations, run.sweep.starts_low) == (3, 1, False)
    assert len(sorting_rows([run])) == 3
    assert {"Average on smoothed models", "Supervector system"} < {row.label for row in idea_rows(run)}
    assert "sorted-low-prior" in results_text(run)


def test_the_conclusion_follows_the_intervals():
    def concluded(one_threshold, per_speaker, widening):
        ratios = {"eer": one_threshold, PER_SPEAKER: per_speaker}
        summary = {"ratios": {name: {"sorted / equal": {"average": each}} for name, each in ratios.items()}}
        return conclusion(replace(load_run(), _summary=summary, widening=widening))

    mixed = concluded([0.8, 0.7, 0.9], [1.2, 1.1, None], Interval(0.5, -0.1, 1))
    assert "does not clearly widen the gap" in mixed
    assert (
        "but beats averaging on one measure: 20% fewer errors with one threshold (significantly better)"
        in mixed
    )
    assert mixed.endswith("20% more errors with a threshold for each speaker (significantly worse).")
    level = concluded([0.9, 0.8, 1], [1.1, 1, 1.2], Interval(0.5, 0.1, 1))
    assert "sorting widens the gap" in level
    assert "but does not beat averaging" in level
    assert level.count("(no significant difference)") == 2


@pytest.mark.parametrize("name", ["summary.json", "prior-sweep.npz"])
def test_a_missing_or_damaged_file_is_refused_without_a_path(tmp_path, name):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="no finished run"):
        load_run(tmp_path)
    (tmp_path / name).unlink()
    with pytest.raises(InputError, match=f"{name} is missing") as refusal:
        load_run(tmp_path)
    assert tmp_path.name not in str(refusal.value)


@pytest.mark.parametrize("method", UTTERANCE_METHODS)
def test_the_papers_table_adds_up_to_its_own_averages(method):
    rates = paper_table()[method]
    assert np.mean([rates[handset] for handset in HANDSETS]) == pytest.approx(rates["average"], abs=2e-4)
    assert round(paper_ratio(), 2) == 0.73
