"""The layouts of score files. Each is a row of data that gives the columns their roles."""

import re
from dataclasses import dataclass

from fusion_core.scores.reading.text.values import CLIENT, IMPOSTOR, SPOOF

ROLES = {
    "score": "a system's scores",
    "label": "client, impostor or spoof",
    "user": "the claimed identity",
    "enrolment": "the enrolment model or recording, which gives the user if no column does",
    "probe": "the test recording",
    "pair": "the enrolment and the probe, joined by *",
    "client-probe": "a probe of that enrolment's own speaker, in a key that lists only the client trials",
    "side": "the test recording's channel",
    "speaker": "who really spoke, which gives the label if no column does",
    "chapter": "the recording session",
    "sex": "the speaker's sex",
    "group": "a kind of caller or call, such as an accent or a device, to compare the errors of",
    "quality": "a number that describes the call, such as its length or signal-to-noise ratio",
    "attack": "the kind of spoof, empty for real speech",
    "system": "which system gave the row's score, in a table with one score a row",
    "client-score": "scores of client trials only",
    "impostor-score": "scores of impostor trials only",
    "impostor-count": "a histogram: how many impostor trials scored 0, 1, 2 and so on",
    "matrix": "scores against the identity that heads the column",
    "ignore": "not used",
}
SCORE_ROLES = ("score", "client-score", "impostor-score", "matrix")
ID_ROLES = ("user", "enrolment", "probe", "side", "speaker", "chapter", "sex")

TABLE = "Table with a header"
# A written table marks its columns with these if a name could mislead.
PREFIXES = {"score": "score: ", "quality": "quality: ", "group": "group: "}


@dataclass(frozen=True)
class Layout:
    """A name, and one of ROLES for each column."""

    name: str
    roles: tuple[str, ...]

    @property
    def has_labels(self) -> bool:
        return bool({"label", "speaker", "client-probe"} & set(self.roles))


# Files without a header. "score..." stands for one or more systems, and "ignore..." for columns of text.
BY_POSITION = {
    "Kaldi scores": "enrolment probe score",
    "Kaldi scores, several systems": "enrolment probe score score...",
    "Kaldi key": "enrolment probe label",
    "Kaldi key with conditions": "enrolment probe label ignore...",
    "Kaldi compute-eer input": "score label",
    "Kaldi compute-eer input, several systems": "score score... label",
    "VoxSRC scores": "score enrolment probe",
    "VoxCeleb list": "label enrolment probe",
    "VoxCeleb list with scores": "label enrolment probe score",
    "VoxSRC scores with labels": "score label enrolment probe",
    "WeSpeaker scores": "enrolment probe score label",
    "WeSpeaker scores, several systems": "enrolment probe score score... label",
    "WeSpeaker normalised scores": "enrolment probe score label ignore ignore ignore ignore",
    "SpeechBrain scores": "enrolment probe label score...",
    "ESPnet scores": "pair score",
    "ESPnet scores with labels": "pair score label",
    "ESPnet key": "pair label",
    "NIST SRE scores": "enrolment probe side score",
    "NIST SRE key": "enrolment probe side label",
    "SASV scores": "enrolment probe attack label score",
    "SASV key": "enrolment probe attack label",
    "ASVspoof verification scores": "attack label score",
    "ASVspoof countermeasure scores": "probe attack label score",
    "ASVspoof 2019 or 5 key": "enrolment probe ignore attack label",
    "ASVspoof 2021 LA or DF key": "enrolment probe ignore ignore attack label ignore...",
    "ASVspoof 2021 PA key": "enrolment probe" + " ignore" * 7 + " label ignore ignore",
    "ASVspoof 5 track 1 key": "enrolment probe" + " ignore" * 5 + " attack label ignore",
    "Bob, 2 columns": "label score...",
    "Bob, 4 columns": "user speaker probe score",
    "Bob, 5 columns": "user enrolment speaker probe score",
    "Table without a header": "enrolment label score...",
    "Table without a header, label last": "enrolment score... label",
    "List of scores": "score",
    "List of named scores": "probe score",
    "List of named labels": "probe label",
    "List of client pairs": "enrolment client-probe",
}

# Under these names, whole numbers are a system's decisions and fractions are its scores.
PREDICTION_NAMES = ("decision", "prediction", "predicted", "pred", "ypred")

# Files with a header. Names are spelled as `values.plain` spells them, the likeliest first.
COLUMN_NAMES = {
    "label": "label labels targettype asvlabel sasvlabel class truth groundtruth key trialtype type target "
    "istarget genuine isgenuine isclient same ytrue impostor imposter isimpostor isimposter nontarget client "
    "cmlabel",
    "user": "user uid claimed claimeduser claimedspeaker claimedidentity claim client targetspeaker "
    "enrolspeaker enrollspeaker subject person identity customer account",
    "enrolment": "enrolment enrollment enrol enroll model reference ref template gallery utt1 file1 path1 "
    "wav1 audio1 speaker1 spk1",
    "probe": "probe test segment utterance utt query utt2 file2 path2 wav2 audio2 evaluationfile trial file",
    "side": "side",
    "speaker": "speaker spk real realspeaker truespeaker testspeaker probespeaker probesubject speaker2 spk2 "
    "trueid actualid trueuser realuser actualuser actualspeaker trueidentity realidentity",
    "chapter": "chapter session",
    "sex": "sex gender",
    "system": "system method algorithm matcher",
    "client-score": "genuine client target genuinescores clientscores targetscores clients mated",
    "impostor-score": "impostor imposter nontarget impostorscores imposterscores nontargetscores impostors "
    "nonmated",
    "score": "score scores llr similarity",
    "quality": "quality speechseconds estimatedsnr duration durations speechduration durationsec "
    "durationseconds snr snrdb",
    "group": "group accent language nationality ageband agegroup device handset condition",
    "ignore": "id index idx row rownumber no nr number unnamed0 fold split age length date time "
    "timestamp year channel threshold attack "
    "attempt repetition level0 unnamed01 " + " ".join(PREDICTION_NAMES),
}

# Beside labels that mark the spoofs, these name the kind of spoof.
ATTACK_NAMES = ("attack", "attacks", "attackid", "attacktype", "attacklabel", "attackname", "spooftype")

# These can name nothing but labels, whatever their cells hold.
CERTAIN_LABEL_NAMES = ("label", "targettype", "sasvlabel")

# Tools' own headers: the roles by which each is known, and each role's names. Other columns are ignored.
BY_HEADER = {
    "Bob CSV": (
        {"user", "speaker", "score"},
        {
            "user": "biorefsubjectid bioreftemplateid biorefreferenceid",
            "speaker": "probesubjectid probetemplateid probereferenceid",
            "enrolment": "bioreftemplateid biorefreferenceid biorefkey",
            "probe": "probekey probetemplateid probereferenceid",
            "attack": "probeattacktype",
            "score": "score",
        },
    ),
    "NIST SRE scores": (
        {"enrolment", "score"},
        {role: COLUMN_NAMES[role] for role in ("label", "probe", "side")}
        | {"enrolment": "modelid", "score": "llr"},
    ),
}

# An id's name may have one of these endings: "user_id", "enrol file", "testUtterance".
ID_ENDINGS = ("", "id", "name", "file", "path", "utt", "utterance", "segment", "wav", "audio")
KNOWN_NAMES = frozenset(
    {name + ending for names in COLUMN_NAMES.values() for name in names.split() for ending in ID_ENDINGS}
    | {name for required, names in BY_HEADER.values() for role in required for name in names[role].split()}
)

# Where a corpus's recording ids hold the speaker.
USER_IN_ENROLMENT = {
    "VoxCeleb": r"(?:^|[/\\])(?P<user>id\d+)[/\\-]",
    "Kaldi's VoxCeleb, with names": r"^(?P<user>[^/\\]+_[^/\\]+)-[\w-]{11}-\d{7}$",
    "ASVspoof 2021": r"^(?P<user>[LP]A_\d{4})-",
}

# Words in a file's name that give the class of all its trials.
CLASS_WORDS = {
    label: re.compile(f"({words})s?(scores?)?")
    for label, words in {
        CLIENT: "client|genuine|gen|target|tar|tgt|true|mated|match|positive|pos|same|gscore",
        IMPOSTOR: "impost[oe]r|imp|non.?(target|tar|mated|match)?|false|negative|neg|diff(erent)?|iscore",
        SPOOF: "spoof|attack",
    }.items()
}

# Words in a name that say which data it holds, and not which system.
SPLIT_WORDS = frozenset(
    {"dev", "devel", "development", "train", "training", "val", "valid", "validation", "score", "scores"}
    | {"eval", "evaluation", "test", "enrol", "enroll", "enrolment", "enrollment"}
)
