"""The models' libraries take a second to import, so nothing waits for them before it needs them."""

import subprocess
import sys

LOADING = """
import sys, warehouse_fs as wfs, warehouse_fs.cli.app
functions = [getattr(wfs, name) for name in wfs.__all__]
print(sorted({"sklearn", "lightgbm", "sqlglot"} & set(sys.modules)))
"""


def test_no_function_loads_them_before_it_is_called():
    done = subprocess.run([sys.executable, "-c", LOADING], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[]"
