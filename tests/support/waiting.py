import time


def eventually(look, seconds=30):
    """What `look` gives once that is true, or else what it gave last."""
    deadline = time.monotonic() + seconds
    while not (seen := look()) and time.monotonic() < deadline:
        time.sleep(0.03)
    return seen
