"""Scores a run's tracks with the real TrackEval, which reads tracks.mot.txt itself."""

import shutil
import tempfile
from pathlib import Path

import trackeval


def evaluate(run, clip, benchmark="MOT17"):
    """HOTA, IDF1 and the mean overlap of matched boxes, from 0 to 1, and the number of identity switches."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "throng" / "data").mkdir(parents=True)
        shutil.copy(run / "tracks.mot.txt", Path(folder) / "throng" / "data" / "clip.txt")
        dataset = trackeval.datasets.MotChallenge2DBox(
            {
                "GT_LOC_FORMAT": str(clip.truth),
                "TRACKERS_FOLDER": folder,
                "BENCHMARK": benchmark,
                "SKIP_SPLIT_FOL": True,
                "SEQ_INFO": {"clip": len(clip.counts)},
                "PRINT_CONFIG": False,
            }
        )
        data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("throng", "clip"), "pedestrian")
    quiet = {"PRINT_CONFIG": False}
    clear = trackeval.metrics.CLEAR(quiet).eval_sequence(data)
    return {
        "hota": trackeval.metrics.HOTA().eval_sequence(data)["HOTA"].mean(),
        "idf1": trackeval.metrics.Identity(quiet).eval_sequence(data)["IDF1"],
        "overlap": clear["MOTP"],
        "switches": clear["IDSW"],
    }
