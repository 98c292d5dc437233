"""Finds a model's files, and downloads them from the Hugging Face hub if need be.

After a restart, the hub's own client would begin a broken download again from nothing, so the bytes are copied here.
"""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.hf_api import RepoSibling
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from core.errors import Refusal

_WANTED = (".safetensors", ".json", ".jinja", ".txt", ".model")  # no code, and no pickled weights
_COMPLETE = ".complete"
_SPARE_BYTES = 500e6  # left free, since Redis may share the disk
_TIMEOUT_SECONDS = 120


def fetch(name: str, downloads: Path, on_progress: Callable[[int, int], None]) -> Path:
    """Return the folder of a model, given as a folder or by its name on the hub. Progress is bytes done, of all."""
    if (given := Path(name).expanduser()).is_dir():
        return _with_weights(given)
    folder = downloads / name.replace("/", "--")
    if (folder / _COMPLETE).exists():
        return folder
    try:
        if shared := _in_hub_cache(name):
            return shared
        info = hub.model_info(name, files_metadata=True, timeout=_TIMEOUT_SECONDS)
        files = [one for one in info.siblings or () if one.rfilename.endswith(_WANTED) and "/" not in one.rfilename]
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # workers may share the folder
            _download_all(name, info.sha, files, folder, on_progress)
            (_with_weights(folder) / _COMPLETE).touch()
    except HFValidationError:
        raise Refusal("The transformer has no model: BRAY_MODEL is neither a folder nor a name on the hub.") from None
    except HfHubHTTPError as error:
        status = error.response.status_code
        raise Refusal(f"The transformer has no model: the Hugging Face hub refuses {name} ({status}).") from None
    except (httpx2.HTTPError, OfflineModeIsEnabled):
        raise Refusal("The transformer's model is not downloaded: the Hugging Face hub is out of reach.") from None
    except OSError as error:
        raise Refusal(f"The transformer's model could not be downloaded: {error.strerror or error}.") from None
    return folder


def _with_weights(folder: Path) -> Path:
    if not any(folder.glob("*.safetensors")):
        raise Refusal("The transformer's model has no safetensors weights, and Bray opens no other kind.")
    return folder


def _in_hub_cache(name: str) -> Path | None:
    """Return the copy that another program on this machine has downloaded, if it is one whole file of weights."""
    found = [
        hub.try_to_load_from_cache(name, file)
        for file in ("model.safetensors", "config.json", "tokenizer.json", "tokenizer_config.json")
    ]
    return Path(str(found[0])).parent if all(isinstance(path, str) for path in found) else None


def _download_all(
    name: str, commit: str | None, files: list[RepoSibling], folder: Path, on_progress: Callable[[int, int], None]
) -> None:
    size = sum(file.size or 0 for file in files)
    done = sum(path.stat().st_size for path in folder.iterdir())
    if size - done + _SPARE_BYTES > shutil.disk_usage(folder).free:
        raise Refusal(f"The transformer's model needs {(size + _SPARE_BYTES) / 1e9:.1f} GB of disk, which is not free.")

    def advance(count: int) -> None:
        nonlocal done
        done += count
        on_progress(min(done, size), size)

    for file in files:
        if not (target := folder / file.rfilename).exists():
            part = folder / f"{file.rfilename}.{commit}.part"
            _download(hub.hf_hub_url(name, file.rfilename, revision=commit), part, file.size or 0, advance)
            with part.open("rb") as data:
                if file.lfs and hashlib.file_digest(data, "sha256").hexdigest() != file.lfs.sha256:
                    part.unlink()
                    raise Refusal("The transformer's model arrived damaged, and will be downloaded again.")
            part.rename(target)


def _download(url: str, part: Path, size: int, advance: Callable[[int], None]) -> None:
    """Add to `part` what it lacks."""
    with part.open("ab") as out:
        if out.tell() == size:
            return
        headers = build_hf_headers() | {"Range": f"bytes={out.tell()}-", "Accept-Encoding": "identity"}
        with hub.get_session().stream("GET", url, headers=headers, timeout=_TIMEOUT_SECONDS) as response:
            hub.hf_raise_for_status(response)
            if response.status_code != httpx2.codes.PARTIAL_CONTENT:  # the server ignored the range
                advance(-out.tell())
                out.truncate(0)
            for chunk in response.iter_bytes(1 << 20):
                advance(out.write(chunk))
