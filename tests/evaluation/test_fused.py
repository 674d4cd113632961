"""Fused scores as tables."""

from fusion_core import fuse_trials, simulate_population, write_scores
from fusion_core.scores.writer import save_tables


def test_a_table_saved_in_pieces_is_the_whole_table(tmp_path):
    fused = fuse_trials(simulate_population(users=6))
    save_tables(fused.tables(50), tmp_path / "fused.csv")
    saved = (tmp_path / "fused.csv").read_bytes()
    assert saved == write_scores(next(fused.tables(len(fused.rows))))
    assert saved.count(b"\n") == 1 + 5 * 360
