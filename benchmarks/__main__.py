"""Run the benchmarks, or those named, and print their results as Markdown.

python -m benchmarks [NAME ...]
"""

import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks.jobs
from benchmarks.harness import HEADER

available = [module.name for module in pkgutil.iter_modules(benchmarks.jobs.__path__)]
names = sys.argv[1:] or available
if unknown := set(names) - set(available):
    sys.exit(f"Unknown benchmarks: {', '.join(unknown)}. Choose from {', '.join(available)}.")

if len(names) > 1:
    # A process each: the threads that one leaves behind would hang the forks of another.
    sys.exit(max(subprocess.call([sys.executable, "-m", "benchmarks", name]) != 0 for name in names))

module = import_module(f"benchmarks.jobs.{names[0]}")
print(f"\n### {module.__doc__.splitlines()[0].rstrip('.')}\n\n{getattr(module, 'HEADER', HEADER)}")
for row in module.run():
    print(row, flush=True)
