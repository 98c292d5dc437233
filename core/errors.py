"""Errors as users see them: a `Refusal` is expected, and any other exception is a bug."""


class Refusal(Exception):
    """A request that cannot be met. The message is a plain sentence for the person, with the next step."""


class NotYet(Refusal):
    """A refusal that will pass by itself, as when a model is still loading."""


def apology(reference: str) -> str:
    """Return the reply that a user gets when a request hits a bug."""
    return f"Something went wrong on my side. The operator can find it in the log under {reference}."
