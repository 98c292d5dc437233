import psutil

from core.jobs import BUILD


def test_the_build_worker_has_no_threads_when_it_forks(stack):
    (worker,) = [child for child in psutil.Process().children() if child.cmdline()[-1:] == [BUILD]]
    assert worker.num_threads() == 1
