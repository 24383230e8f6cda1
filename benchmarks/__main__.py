"""`python -m benchmarks [name ...]` runs each named module's `main`, or every one."""

import importlib
import pkgutil
import sys

import benchmarks

for name in sys.argv[1:] or [m.name for m in pkgutil.iter_modules(benchmarks.__path__)]:
    if not name.startswith("_"):
        print(f"\n== {name} ==", flush=True)
        importlib.import_module(f"benchmarks.{name}").main()
