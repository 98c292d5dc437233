"""The function that runs each job: for `core.jobs.stats.GetStats` it is `worker.handlers.stats.get_stats`."""
