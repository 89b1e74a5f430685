"""The limits on how much input one run takes."""

from ...errors import InputError

MAX_FILES = 50_000
MAX_BYTES = 512 * 2**20


def check_count(count: int) -> None:
    if count > MAX_FILES:
        raise InputError(
            f"the inputs hold more than {MAX_FILES:,} .proto files, which is the limit"
        )


def check_size(size: int, file: object) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{file}: takes the inputs past {MAX_BYTES >> 20} MiB, which is the limit"
        )
