"""Reading large files, beside bgolly, and refusing hostile ones."""

import gzip
import tempfile
from functools import partial
from pathlib import Path

import life_logic as ll
from bench.measure import LIFE_LOGIC, Report, both, peak_megabytes, process, seconds, side_by_side


def reading(path: Path) -> tuple[object, ...]:
    return LIFE_LOGIC, "run", path, "-n", 0, "--format", "csv"


def tables(report: Report, folder: Path) -> None:
    """CSV beside JSON, in this process."""
    files = {}
    for rows, side in (100_000, 535), (1_000_000, 1691):
        soup = ll.soup(0.35, (side, side), board="plane")
        files[rows] = folder / f"{rows}.csv"
        lines = (f"{column},{row}\n" for column, row in soup.cells)
        files[rows].write_text("column,row\n" + "".join(lines))
        ll.save(soup, folder / f"{rows}.json")
        assert ll.load(files[rows]).cells == soup.cells
    paths = files[100_000], folder / "100000.json", files[1_000_000]
    csv, json, more = side_by_side(*(partial(ll.load, path) for path in paths))
    report.at_most("A CSV of 100,000 rows against JSON", csv / json, 2, both(csv, json))
    report.at_most("Time for a million rows against that", more / csv, 13, both(more, csv))


def main() -> None:
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.rle"), Path(folder, "small.rle")
        ll.save(ll.soup(0.35, (4096, 4096), board="plane"), large)
        ll.save(ll.soup(0.35, (1295, 1295), board="plane"), small)
        golly = process("bgolly", "-m", 0, large)
        assert f"{ll.load(large).population:,}" in golly()
        ours, theirs = side_by_side(process(*reading(large)), golly)
        report.at_most(
            "Reading a 4096x4096 soup, whole process, against bgolly",
            ours / theirs,
            3,
            both(ours, theirs),
        )
        report.at_most("Megabytes for it", peak_megabytes(*reading(large)), 300)
        more, less = side_by_side(lambda: ll.load(large), lambda: ll.load(small))
        report.at_most("Time for ten times the size", more / less, 13, both(more, less))

        tables(report, Path(folder))

        hostile = {
            "a huge count": b"999999999999o!",
            "too many tiles": b"19000000o64$" * 10 + b"!",
            "a gzip of 5 GB": gzip.compress(b"b" * 2**20) * 5000,
        }
        for name, data in hostile.items():
            (path := Path(folder, "hostile")).write_bytes(data)
            report.at_most(
                f"Seconds to refuse {name}", seconds(process(*reading(path), statuses=(2,))), 2
            )
            report.at_most(f"Megabytes to refuse {name}", peak_megabytes(*reading(path)), 500)
    report.finish()


if __name__ == "__main__":
    main()
