"""Choosing and downloading the model. The hub is a stand-in on loopback, reached through its real client."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import pytest
import torch

from core.engines.hardware import Hardware
from core.engines.transformer import choice, weights
from core.errors import Refusal

WEIGHTS = bytes(range(256)) * 12_288
CPU = Hardware(torch.device("cpu"), torch.float32, "CPU")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, start = self.server, int(self.headers.get("Range", "bytes=0-")[6:-1])
        if "/api/" in self.path:
            lfs = {"size": len(WEIGHTS), "sha256": hashlib.sha256(WEIGHTS).hexdigest(), "pointerSize": 1}
            files = [{"rfilename": name, "size": len(WEIGHTS), "lfs": lfs} for name in hub.files]
            data = sent = json.dumps({"id": "maker/tiny", "sha": "a" * 40, "siblings": files}).encode()
        else:
            hub.starts.append(start)
            data = hub.data[start:] if hub.ranges else hub.data
            sent = data[: hub.cut_at]
        self.send_response(206 if start and hub.ranges else hub.status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(sent)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files = ["model.safetensors", "modeling.py", "pytorch_model.bin", "../up.json"]
        server.data, server.starts, server.cut_at, server.ranges, server.status = WEIGHTS, [], None, True, 200
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(huggingface_hub, "model_info", huggingface_hub.HfApi(url).model_info)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", url + "/{repo_id}/{filename}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(folder, progress=None):
    return weights.fetch("maker/tiny", folder, lambda *done: progress is None or progress.append(done))


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_resumes_and_brings_no_code(hub, tmp_path, ranges):
    hub.cut_at, hub.ranges, progress = 2_200_000, ranges, []
    with pytest.raises(Refusal, match="out of reach"):
        fetch(tmp_path)
    hub.cut_at = None
    folder = fetch(tmp_path, progress)
    assert hub.starts == [0, 2 << 20] and progress[-1] == (len(WEIGHTS), len(WEIGHTS))
    assert {path.name: path.read_bytes() for path in folder.glob("[!.]*")} == {"model.safetensors": WEIGHTS}
    hub.status = 500
    assert fetch(tmp_path) == folder


def test_a_damaged_download_is_made_again(hub, tmp_path):
    hub.data = WEIGHTS[::-1]
    with pytest.raises(Refusal, match="damaged"):
        fetch(tmp_path)
    hub.data = WEIGHTS
    assert (fetch(tmp_path) / "model.safetensors").read_bytes() == WEIGHTS


def test_each_failure_is_named(hub, tmp_path, monkeypatch):
    hub.files = ["pytorch_model.bin"]
    with pytest.raises(Refusal, match="no safetensors"):
        fetch(tmp_path)
    with pytest.raises(Refusal, match="neither a folder nor a name"):
        weights.fetch("/no/such/folder", tmp_path, print)
    monkeypatch.setattr(weights.shutil, "disk_usage", lambda folder: SimpleNamespace(free=1e8))
    with pytest.raises(Refusal, match="GB of disk"):
        fetch(tmp_path)
    hub.status = 404
    with pytest.raises(Refusal, match=r"refuses maker/tiny \(404\)"):
        fetch(tmp_path)


@pytest.mark.parametrize(
    ("speed", "free", "size"), [(25e9, 16e9, "1.7B"), (5e9, 16e9, "360M"), (25e9, 2e9, "360M"), (1e8, 1e8, "360M")]
)
def test_the_default_is_the_largest_that_fits_and_is_quick(monkeypatch, speed, free, size):
    monkeypatch.setattr(choice, "_parameters_a_second", lambda hardware: speed)
    monkeypatch.setattr(choice, "_free", lambda hardware: free)
    assert size in choice.default_model(CPU)


def test_a_model_that_would_not_fit_is_refused(tmp_path):
    with (tmp_path / "model.safetensors").open("wb") as file:
        file.truncate(1 << 42)
    with pytest.raises(Refusal, match="GB of free memory"):
        choice.check_memory(tmp_path, CPU)
