"""`meno bench` on a model that answers at once, so that all the time is Meno's own.

python -m benchmarks.instant [OPTIONS OF meno bench]

Its tokens are words, and its baselines and floors are one request on loopback.
"""

import json
import os
import subprocess
import sys
from collections import defaultdict
from statistics import median

from tests.fakes.model_server import ScriptedModel
from tests.fakes.process import MENO


def main(options):
    with ScriptedModel() as model:
        settings = {name: value for name, value in os.environ.items() if "MENO_" not in name}
        settings |= {"MENO_MODEL_URL": model.url, "MENO_MODEL": model.name}
        command = [*MENO, "bench", "--json", *options]
        printed = subprocess.run(command, env=settings, stdout=subprocess.PIPE, check=True).stdout
    rows, alike = json.loads(printed)["rows"], defaultdict(list)
    for row in rows:
        alike[row["feature"], row["input"]].append(row)
    print("| Feature | Input | Adds, ms: median | Most | CPU, ms: median | MB | Rows |")
    print("|---" * 7 + "|")
    for (feature, size), each in sorted(alike.items(), key=lambda pair: pair[0][0]):
        added, cpu, memory = ([r[key] for r in each] for key in ("added_ms", "cpu_ms", "megabytes"))
        figures = (median(added), max(added), median(cpu), max(memory), len(each))
        print(f"| {feature} | {size} | {' | '.join(f'{one:.0f}' for one in figures)} |")
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(sys.argv[1:])
