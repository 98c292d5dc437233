"""Logging that carries no message text."""

import logging
import traceback


def start_logging(level: int = logging.INFO) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s", level=logging.WARNING)
    for package in ("bot", "core", "worker"):
        logging.getLogger(package).setLevel(level)


def log_bug(log: logging.Logger, reference: str, error: BaseException) -> None:
    """Log an error's type and traceback, but not its message, which may quote what somebody wrote."""
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s in request %s\n%s", type(error).__name__, reference, where.rstrip())
