"""Results as Markdown, ready for docs/performance.md."""


def print_table(header, rows):
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def in_bytes(count):
    unit, size = next(
        (unit, size)
        for unit, size in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3), ("B", 1))
        if count >= size or unit == "B"
    )
    return f"{count / size:,.1f} {unit}"
