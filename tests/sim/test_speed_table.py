import json

from threadlab import bench_sim


def test_only_a_figure_over_its_target_is_missed(tmp_path):
    figures = [("a", 2.6, "x", 2.5), ("b", 2.5, "x", 2.5), ("c", 9, "x", None)]
    path = tmp_path / "sim.json"
    path.write_text(json.dumps([bench_sim.Figure(*figure)._asdict() for figure in figures]))
    targets = [line.split("|")[3].strip() for line in bench_sim.table(path).splitlines()[2:]]
    assert targets == ["2.5 missed", "2.5", ""]
