"""Spoofs on the pages, in a real browser."""

from dataclasses import replace

from fusion_core import evaluate, write_scores
from fusion_core.teaching.cloned_voices import OUR_FUSION, VOICE_CHECK, cloned_voices
from tests.evaluation.spoofed import spoofed_trials
from tests.pages.test_your_scores import reads, upload


def test_uploaded_spoofs_are_measured_flipped_and_counted_as_impostors(visit):
    trials = spoofed_trials().renamed(["exp/voxceleb/ecapa_tdnn_c1024/scores/asnorm_top300/eval", "detector"])
    defended = evaluate(trials).spoofs.results["auto_global"].rates
    spoofs = replace(trials.spoofs, scores=trials.spoofs.scores * [1, -1])
    rows = write_scores(replace(trials, scores=trials.scores * [1, -1], spoofs=spoofs)).decode().splitlines()
    viewer = upload(visit("your_scores"), {"calls.csv": rows})
    reads(viewer, "spoofs", "detector (sign reversed)")
    assert f"Defended auto {defended.sv_eer:.2%} {defended.spf_eer:.2%}" in viewer.readout("spoofs")
    assert viewer.page.get_by_role("button", name=trials.systems[0]).count() == 0
    viewer.click("Flip the sign")
    reads(viewer, "reading", "The sign of detector was reversed")
    viewer.click("Count spoof trials as impostors")
    reads(viewer, "reading", "540 spoof trials count as impostors")
    viewer.page.locator('.live-readout[data-name="spoofs"]').wait_for(state="detached")


def test_the_cloned_voices_follow_their_slider(visit):
    study, viewer = cloned_voices(), visit("").click("Cloned voices")
    for locked_out in (20, 33):
        at = study.miss_rates.index(locked_out / 1000)
        viewer.type("Customers locked out, of 1,000", locked_out)
        reads(viewer, "clones_sentence", f"lets in {1000 * study.let_in[VOICE_CHECK][at].spoof:.0f} clones")
        viewer.page.locator(f'.live-chart[data-name="clones_plane"][data-value="{locked_out}"]').wait_for()
        assert viewer.traces("clones_plane")[-1]["y"] == study.borders[OUR_FUSION][at][1]
