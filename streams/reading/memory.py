"""How much memory a parser takes. A limit on its address space would not do: OCR reserves far more than it uses."""


def used_by(pid: int) -> int:
    """In bytes, without the files that it maps. 0 once it has ended."""
    import psutil

    try:
        held = psutil.Process(pid).memory_info()
    except psutil.Error:
        return 0
    return held.rss - getattr(held, "shared", 0)


def family(pid: int) -> list[int]:
    """The process and all below it."""
    import psutil

    try:
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    except psutil.Error:
        return []


def over(limit: int) -> str:
    return f"needs more than {limit:,} bytes of memory for this file (limits.parser_bytes)."
