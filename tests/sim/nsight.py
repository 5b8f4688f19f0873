"""Prints counts.expected: what Nsight Compute measures in counts.cu. It needs a GPU."""

import csv
import subprocess
import tempfile
from pathlib import Path

METRICS = {
    "loads": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "stores": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_requests": "smsp__inst_executed_op_shared_{}.sum",
    "shared_wavefronts": "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum",
}


def parts(metric):
    """A metric with {} in its name is the sum of the one for loads and the one for stores."""
    return sorted({metric.format("ld"), metric.format("st")})


def figure(row, metric):
    return sum(round(float(row[part].replace(",", ""))) for part in parts(metric))


def main():
    with tempfile.TemporaryDirectory() as folder:
        program, log = Path(folder, "counts"), Path(folder, "log.csv")
        source = Path(__file__).with_name("counts.cu")
        subprocess.run(["nvcc", "-arch=native", source, "-o", program], check=True)
        ncu = ["ncu", "--clock-control", "none", "--csv", "--page", "raw", "--log-file", log]
        ncu += ["--metrics", ",".join(p for m in METRICS.values() for p in parts(m)), program]
        names = subprocess.run(ncu, check=True, capture_output=True, text=True).stdout.split()
        table = csv.DictReader(line for line in log.read_text().splitlines() if line[:1] == '"')
        launches = [row for row in table if row["ID"]]
    print("kernel", *METRICS)
    for name, row in zip(names, launches, strict=True):
        print(name, *(figure(row, metric) for metric in METRICS.values()))


if __name__ == "__main__":
    main()
