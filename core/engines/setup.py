"""The operator's settings that engines are loaded with."""

from msgspec import Struct

AUTO, OFF = "auto", "off"


class ModelSetup(Struct, frozen=True):
    """Where the pretrained model comes from."""

    name: str = OFF  # AUTO, OFF, a folder, or a name on the Hugging Face hub or at `url`
    downloads: str = ""  # the folder that models are downloaded into
    url: str | None = None  # of an OpenAI-style server, to use instead of running a model
    key: str | None = None  # that server's API key
