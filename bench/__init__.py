"""Speed and memory targets, as ratios measured side by side. Run one with python -m bench.NAME."""
