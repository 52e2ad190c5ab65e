"""How many cores this process may keep busy. A container sees all of its host's."""

import os


def usable_cores(physical: bool = False) -> int:
    from loky import cpu_count

    cores: int = cpu_count()
    if physical:  # loky gives a quota in place of this count, even where the quota is larger
        import psutil

        cores = min(cores, psutil.cpu_count(logical=False) or cores)
    binder_limit = float(os.environ.get("CPU_LIMIT") or cores)
    return max(1, min(cores, int(binder_limit)))
