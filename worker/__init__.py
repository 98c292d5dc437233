"""The Celery workers: they read files, build models and generate lines."""
