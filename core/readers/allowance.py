"""Tracks one upload's size, file count and CPU time against the limits while it is unpacked."""

from dataclasses import dataclass

from core.errors import Refusal
from core.limits import MB, Limits


class OverLimit(Refusal):
    """A limit is exceeded. This aborts the whole upload, whereas other errors skip only the file that has them."""


class TooSlow(OverLimit):
    """The upload has used up `Allowance.seconds`."""


_MARKUP_ALWAYS_READ = 20 * MB
_MOST_MARKUP_RATIO = 50  # real HTML compresses to a fifth or a tenth


@dataclass
class Allowance:
    name: str
    limits: Limits
    unpacked: int = 0
    files: int = 0
    sent: int = 0  # the upload's size in bytes
    seconds: float = 3  # CPU time left for PDFs and wikitext; each adds to it in proportion to its size and its text

    def check_upload(self, size: int) -> None:
        self.sent = size
        if size > self.limits.max_upload_mb * MB:
            raise self._over(f"is larger than {self.limits.max_upload_mb:,} MB", "max_upload_mb")

    def check_depth(self, depth: int) -> None:
        if depth > (most := self.limits.max_archive_depth):
            raise self._over(f"nests archives more than {most} deep", "max_archive_depth", "unpack it")

    def check_files(self, more: int) -> None:
        if self.files + more > self.limits.max_archive_files:
            raise self._over(f"holds more than {self.limits.max_archive_files:,} files", "max_archive_files")

    def check_markup(self, size: int) -> None:
        """Refuse an HTML page that is far larger than the upload.

        A page is decoded whole, so one that is nearly all repeated tags would use memory and yield no text.
        """
        if size > max(_MARKUP_ALWAYS_READ, _MOST_MARKUP_RATIO * self.sent):
            raise OverLimit(f"{self.name} unpacks to too large a page of HTML; save it as plain text and send that.")

    def spend(self, *, size: int = 0, files: int = 0) -> None:
        self.check_files(files)
        self.files += files
        self.unpacked += size
        if self.unpacked > self.limits.max_unpacked_mb * MB:
            raise self._over(f"unpacks to more than {self.limits.max_unpacked_mb:,} MB", "max_unpacked_mb")

    def _over(self, cause: str, limit: str, remedy: str = "send it in parts") -> OverLimit:
        return OverLimit(f"{self.name} {cause}; {remedy}, or have the operator raise BRAY_{limit.upper()}.")
