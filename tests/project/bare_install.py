"""With only requirements.txt installed, every page opens, a voice is verified and files are written."""

from importlib.metadata import distributions
from tempfile import TemporaryDirectory

from streamlit.testing.v1 import AppTest

from fusion_core import enrol, evaluate, html_report, simulate_population, verify
from fusion_core.cli import main
from fusion_core.examples import ENROLMENT, SAME_VOICE
from fusion_core.shipped import APP_FOLDER, VERSION

if __name__ == "__main__":
    assert "score-fusion-lab" not in {each.name for each in distributions()}
    for page in sorted((APP_FOLDER / "pages").glob("*.py")):
        app = (
            AppTest.from_file(APP_FOLDER / "app.py", default_timeout=300)
            .switch_page(f"pages/{page.name}")
            .run()
        )
        assert not (app.exception or app.error), page.name
    voiceprint = enrol([clip.path for clip in ENROLMENT])
    assert verify(voiceprint, [clip.path for clip in SAME_VOICE]).decision == "match"
    assert VERSION in html_report(evaluate(simulate_population()), [])
    with TemporaryDirectory() as folder:
        assert main(["export", folder]) == 0
    print("requirements.txt is enough to run the app.")
