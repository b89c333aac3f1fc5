"""Uses the installed package as a researcher would. NotebooksIT runs it outside the checkout."""

import json
import shutil
import tempfile
import unittest
from datetime import timedelta
from pathlib import Path
from typing import ClassVar

import numpy as np

import gpusweep
from gpusweep import figures

NAME = "_my $own$ & 100%"


class PackageTest(unittest.TestCase):
    lines: ClassVar[list[str]] = []
    results: ClassVar[gpusweep.Results]

    @classmethod
    def setUpClass(cls) -> None:
        """Each policy replays two stretches, and the third seed repeats the first."""
        Path("nodes.csv").write_text("sn,gpu,model\na,1,T4\n")
        Path("pöds.csv").write_text(
            "name,num_gpu,creation_time,duration\na,1,0,10\nb,1,0,10\nc,1,100,40\nd,1,100,40\n"
            "e,1,190,1\n"
        )
        job = {
            "cluster": Path("nodes.csv"),
            "workload": "pöds.csv",
            "policy": ["best-fit", {"name": NAME, "scores": {"fgd": {}}}],
            "replay": "queued",
            "window": timedelta(seconds=100),
            "arrival_rate": np.array([1.0, 2.0]),
            "seed": range(1, 4),
            "keep": {"jobs"},
        }
        cls.results = gpusweep.run(job, "out", baseline=NAME, progress=cls.lines.append)

    def test_the_package_is_installed_with_its_types(self) -> None:
        folder = Path(gpusweep.__file__).parent
        self.assertTrue((folder / "py.typed").is_file())
        self.assertTrue(list(folder.parent.glob("gpusweep-*.dist-info")))

    def test_a_dict_runs_with_progress_and_gives_frames(self) -> None:
        runs = self.results.table("runs", policy="best-fit", arrival_rate=1, inflation=None)
        self.assertTrue(any(line.startswith("12 of 12 runs") for line in self.lines))
        self.assertEqual(runs["seed"].tolist(), [1, 2, 3])
        self.assertEqual(runs["wait_mean_s"].round(2).tolist(), [5, 13.33, 5])
        self.assertEqual(set(self.results["comparisons"]["baseline"]), {NAME})

    def test_the_wait_cdf_counts_a_repeated_window_once(self) -> None:
        axes = figures.wait_cdf(self.results, arrival_rate=1)
        axes.figure.canvas.draw()
        self.assertEqual(
            np.asarray(axes.lines[0].get_xydata()).tolist(), [[0, 60], [10, 80], [40, 100]]
        )
        self.assertEqual(len(axes.get_legend_handles_labels()[1]), 2)

    def test_the_latex_table_has_the_means_and_keeps_text_as_text(self) -> None:
        table = gpusweep.latex_table(self.results, arrival_rate=1)
        self.assertIn(r"1 & \_my \$own\$ \& 100\% & 3 & 9.17 &  & baseline \\", table)
        self.assertIn(r"1 & best-fit & 3 & 9.17 & $+0.00$ & no difference \\", table)

    def test_a_time_is_found_in_any_unit(self) -> None:
        job = {"cluster": "nodes.csv", "workload": "pöds.csv", "replay": "queued"}
        results = gpusweep.run(job, "times", "--max-duration=2h,90m", progress=None)
        for time in ("2h", "120m", "7200s", timedelta(hours=2)):
            self.assertEqual(
                results.table("runs", max_duration=time)["max_duration"].item(), "7200s"
            )
        self.assertTrue(results.table("runs", max_duration="2m").empty)

    def test_a_commands_json_can_be_read_despite_its_warnings(self) -> None:
        Path("odd.csv").write_text("sn,gpu,model,colour\na,1,T4,red\n")
        lines: list[str] = []
        text = gpusweep.command(
            "status", "--cluster=odd.csv", "--format=json", progress=lines.append
        )
        self.assertEqual(json.loads(text)["gpus"], 1)
        self.assertTrue(lines[0].startswith("warning"))

    def test_added_nodes_are_shown_in_gpus_with_the_best_on_top(self) -> None:
        job = {
            "cluster": "nodes.csv",
            "workload": "pöds.csv",
            "add_nodes": {"template": "nodes.csv", "count": [0, 4, 10]},
        }
        results = gpusweep.run(job, "added", progress=None)
        self.assertIn(r"1 & 4 & 1 & 5.00 & $+4.00$", gpusweep.latex_table(results))
        labels = figures.differences(results).get_yticklabels()
        self.assertEqual([label.get_text() for label in labels], ["0", "10", "4"])

    def test_a_figure_never_pools_settings(self) -> None:
        with self.assertRaisesRegex(ValueError, r"choose one arrival_rate of \[1.0, 2.0\]"):
            figures.differences(self.results)

    def test_bad_input_raises_the_programs_own_message(self) -> None:
        with self.assertRaisesRegex(gpusweep.GpusweepError, "did you mean 'policy'") as raised:
            gpusweep.run({"cluster": "nodes.csv", "polcy": "fgd"}, "bad", progress=None)
        self.assertEqual(raised.exception.status, 2)

    def test_a_folder_that_lacks_a_file_is_refused(self) -> None:
        with tempfile.TemporaryDirectory() as copy:
            shutil.copytree("out", copy, dirs_exist_ok=True)
            next(Path(copy, "runs").iterdir()).unlink()
            with self.assertRaisesRegex(ValueError, "incomplete: runs has"):
                gpusweep.Results(copy)
            self.assertIn("jobs", gpusweep.Results(copy, partial=True).tables)

    def test_the_helpers_of_the_release_still_run_and_query_a_sweep(self) -> None:
        import sweeps

        job = {"cluster": Path("nodes.csv").resolve(), "workload": Path("pöds.csv").resolve()}
        folder = sweeps.sweep("old", job)
        query = "SELECT policy, pods_placed FROM runs"
        self.assertEqual(sweeps.connect(folder).sql(query).fetchall(), [("fgd", 1)])
        line = figures.curves(gpusweep.Results(folder)).lines[0]
        self.assertEqual(np.asarray(line.get_xydata()).tolist()[-1], [500, 100])
