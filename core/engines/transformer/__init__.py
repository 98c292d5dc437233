"""The transformer engine: a pretrained chat model, prompted with a voice's real lines."""

from core.engines.setup import OFF, ModelSetup
from core.engines.transformer.engine import TransformerEngine
from core.engines.transformer.loading import BackgroundLoad
from core.engines.transformer.remote import RemoteModel


def load(device: str, model: ModelSetup) -> TransformerEngine | None:
    if model.name == OFF:
        return None
    if model.url:
        remote = RemoteModel(model)
        return TransformerEngine(lambda: remote)
    return TransformerEngine(BackgroundLoad(device, model).result)
