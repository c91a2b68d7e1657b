"""Run the benchmarks, or those named, and print their results as Markdown.

python -m benchmarks [NAME ...]
"""

import pkgutil
import platform
import sys
from importlib import import_module

import benchmarks.jobs
from benchmarks.harness import HEADER

available = [module.name for module in pkgutil.iter_modules(benchmarks.jobs.__path__)]
if unknown := set(sys.argv[1:]) - set(available):
    sys.exit(f"Unknown benchmarks: {', '.join(unknown)}. Choose from {', '.join(available)}.")

print(f"Python {platform.python_version()} on {platform.machine()} {platform.system()}")
for name in sys.argv[1:] or available:
    module = import_module(f"benchmarks.jobs.{name}")
    print(f"\n### {module.__doc__.splitlines()[0].rstrip('.')}\n\n{getattr(module, 'HEADER', HEADER)}")
    for row in module.run():
        print(row, flush=True)
