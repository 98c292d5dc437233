import asyncio
import subprocess
import sys
import textwrap

import psutil
import pytest

from bot.platforms.terminal.session import TerminalSession
from core.deadline import TOO_SLOW
from core.jobs import TOOLS
from tests.core.readers.uploads import pdf
from tests.support.slow_pdf import slow_pdf

# In a process of its own, because the limits take over a signal and `import`.
SCRIPT = """
import time, types
from core.deadline import Deadline
from core.errors import Refusal
from worker.runtime import job_limits

limits = job_limits.JobLimits(Deadline(), 1000, 0.3, limit_memory=True)

def outcome(job):
    try:
        with limits.applied(types.SimpleNamespace(id="id", inbox="inbox")):
            job()
    except (Refusal, MemoryError) as error:
        return type(error).__name__
    return "done"

def stubborn():
    while True:
        try:
            time.sleep(1)
        except Exception:
            pass

def build():
    time.sleep(0.6)
    return memoryview(bytes(2**30))

def compile():
    import numba
    numba.njit(lambda values: sorted(values)[0])((3, 2, 1))

jobs = {
    "endless": stubborn,
    "large": lambda: bytes(2**30),
    "import": lambda: __import__("slow_module"),
    "compile": compile,
    "build": lambda: limits.cache.get(("tables",), build),
    "endless after a build": lambda: (limits.cache.get(("more",), build), stubborn()),
}
for name, job in jobs.items():
    print(name, outcome(job), sep=": ")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_a_job_is_limited_except_in_work_that_is_done_once(tmp_path):
    (tmp_path / "slow_module.py").write_text("import time; time.sleep(0.6)")
    assert subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True) == textwrap.dedent("""\
        endless: Refusal
        large: MemoryError
        import: done
        compile: done
        build: done
        endless after a build: Refusal
    """)


async def test_a_worker_that_cannot_stop_its_job_is_replaced_and_the_job_is_not_sent_again(router, terminal, caplog):
    assert (await terminal.post("!spin", files={"a.txt": "The old cat sat down."})).ok
    (worker,) = [child for child in psutil.Process().children() if child.cmdline()[-1:] == [TOOLS]]
    assert "scanned" in (await terminal.post("!spin", files={"a.pdf": pdf([[]])})).body  # pypdf is now imported
    before = worker.cpu_times().user
    spin = asyncio.create_task(terminal.post("!spin", files={"a.pdf": slow_pdf(padding=500_000)}, admin=False))
    while worker.cpu_times().user < before + 0.5 and not spin.done():
        await asyncio.sleep(0.05)
    worker.suspend()  # as deaf to signals as inside one long C call
    assert (await spin).body == TOO_SLOW
    assert (await TerminalSession(router, "another space").say("!predict the old")).ok
    assert not worker.is_running()
    assert caplog.text.count("was stuck") == 1
