"""The stage's state: one volunteer's enrolment, and each call that has been tried against it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fusion_core.errors import InputError
from fusion_core.verdict.recordings import Recording
from fusion_core.verdict.result import Verdict
from fusion_core.verification import Voiceprint, by_phone, enrol, verify
from ui.views.verify.voices import Upload, Voices

Speaker = Literal["client", "impostor", "recording"]
Outcome = Literal["right", "unsure", "wrong"]
MAX_ATTEMPTS = 50


@dataclass(eq=False)
class Attempt:
    """One call, with the verdict that it got at the time. `speaker` is who the presenter says it was.

    If the calls numbered in `learned_from` had been added to the enrolment by then, `unlearned` is this same
    call's verdict without them.
    """

    number: int
    recordings: Sequence[Recording]
    handset: str | None
    verdict: Verdict
    unlearned: Verdict | None
    learned_from: tuple[int, ...]
    uploads: Sequence[Upload] = ()
    speaker: Speaker | None = None

    @property
    def can_teach(self) -> bool:
        """Whether it may join the enrolment: it was accepted, and is not marked as another's."""
        return self.verdict.decision == "match" and self.speaker in (None, "client")

    @property
    def outcome(self) -> Outcome | None:
        if self.speaker is None:
            return None
        if self.verdict.decision == "unsure":
            return "right" if self.verdict.replayed and self.speaker == "recording" else "unsure"
        return "right" if (self.verdict.decision == "match") == (self.speaker == "client") else "wrong"


class Stage(Voices):
    """`shown` is the attempt on screen, if any, and `learned` those that have been added to the enrolment.

    `problem` says why the last thing asked for was not done.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.is_taking_calls = False
        self.attempts: list[Attempt] = []
        self.shown: Attempt | None = None
        self.learned: list[Attempt] = []
        self.problem = ""
        self._extended: Voiceprint | None = None

    def take_calls(self, is_taking: bool) -> None:
        """The enrolment can be changed only until a call has been judged against it."""
        with self._lock:
            self.is_taking_calls = bool(self.attempts) or (is_taking and self.is_ready("enrolment"))

    def show(self, attempt: Attempt | None) -> None:
        """With None, wait for the next caller."""
        self.shown, self.problem = attempt, ""

    def judge(self, handset: str | None) -> bool:
        """Make an attempt of what has arrived in the test's box, if it will do."""
        with self._lock:
            uploads = self.of("test")
            is_asking = any(upload.channels and not upload.channel for upload in uploads)
            if is_asking or not self.is_ready("test"):
                return False
            is_judged = self._attempt(self.recordings("test"), handset, uploads=uploads)
            self.uploads = self.of("enrolment")
            for upload in uploads:
                upload.content = b""
            return is_judged

    def replay(self, recordings: Sequence[Recording], handset: str | None) -> None:
        """Try recordings that the stage already has as a new call."""
        with self._lock:
            if self.shown is None:
                self._attempt(recordings, handset, speaker="recording")

    def mark(self, attempt: Attempt, speaker: Speaker | None) -> None:
        """A call that turns out not to be the volunteer's leaves the enrolment."""
        with self._lock:
            attempt.speaker = speaker
            if attempt in self.learned and not attempt.can_teach:
                self.learn(attempt, False)

    def learn(self, attempt: Attempt, is_wanted: bool) -> None:
        """Add an accepted call to the enrolment, as the verdict heard it, or take it out again."""
        with self._lock:
            learned = [each for each in self.learned if each is not attempt]
            if is_wanted and attempt.can_teach:
                learned.append(attempt)
            try:
                heard = [
                    by_phone(recording, each.handset) if each.handset else recording
                    for each in learned
                    for recording in each.recordings
                ]
                self._extended = enrol([*self.recordings("enrolment"), *heard]) if learned else None
                self.learned, self.problem = learned, ""
            except InputError as error:
                self.problem = str(error)

    def _attempt(
        self,
        recordings: Sequence[Recording],
        handset: str | None,
        *,
        uploads: Sequence[Upload] = (),
        speaker: Speaker | None = None,
    ) -> bool:
        try:
            if len(self.attempts) >= MAX_ATTEMPTS:
                raise InputError(f"The scoreboard holds {MAX_ATTEMPTS} calls. Forget everything to go on.")
            first = verify(self._enrolled(), recordings, handset=handset)
            verdict = verify(self._extended, recordings, handset=handset) if self._extended else first
        except InputError as error:
            self.problem = str(error)
            return False
        learned_from = tuple(sorted(each.number for each in self.learned))
        unlearned = first if learned_from else None
        number = len(self.attempts) + 1
        self.attempts.append(
            Attempt(number, recordings, handset, verdict, unlearned, learned_from, uploads, speaker)
        )
        self.show(self.attempts[-1])
        return True

    def _make_way(self, role: str, names: list[str]) -> None:
        """Nothing of a call that failed is carried into the next, which may be another person's."""
        super()._make_way(role, names)
        if role == "test":
            self.uploads, self.problem = self.of("enrolment"), ""
