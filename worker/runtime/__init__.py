"""What every job runs with: the cache, the job's context, limits, errors and shutdown."""
