"""`!predict` and `!spin`."""

from typing import ClassVar

from core.jobs import TOOLS, Perform, Voiced


class Predicted(Voiced):
    pass


class Spun(Voiced):
    pass


class Predict(Perform[Predicted], kw_only=True):
    lane: ClassVar[str] = TOOLS


class Spin(Perform[Spun], kw_only=True):
    lane: ClassVar[str] = TOOLS


Jobs = Predict | Spin
Results = Predicted | Spun
