"""Size limits on uploads and storage. Each limit is also a `BRAY_*` setting of the same name."""

import msgspec

MB = 1_000_000


class Limits(msgspec.Struct, frozen=True):
    max_upload_mb: int = 200  # one file or folder, as sent
    max_unpacked_mb: int = 500  # the same, with every archive in it opened
    max_archive_files: int = 100_000  # Slack's export has a file for each channel and day
    max_archive_depth: int = 3
    max_space_mb: int = 1_000  # the text that one space keeps
