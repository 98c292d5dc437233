import pytest


@pytest.fixture
def take_jobs(router):
    """A function that returns the jobs that the bot has sent since its last call, each as "Type queue outcome"."""
    jobs = []
    router.services.workers.on_job = lambda job, outcome: jobs.append(f"{type(job).__name__} {job.queue} {outcome}")

    def take():
        taken = jobs.copy()
        jobs.clear()
        return taken

    return take
