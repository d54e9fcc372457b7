"""The speech models that Deskhand can fetch by name."""

from bridge.language import Text
from bridge.models.local.catalogue import LocalModel

SAMPLE_RATE = 16_000
PUBLISHED_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")


def _whisper(name: str, note: Text) -> LocalModel:
    return LocalModel(name, f"openai/{name}", name, note, needs_conversion=True)


# The default first. The smaller ones write many Chinese words with the wrong characters.
SPEECH_MODELS = (
    _whisper("whisper-small", Text("The best choice. Chinese and English.", "首选。支持中文和英文。")),
    _whisper(
        "whisper-base",
        Text("For a slow PC. Good in English, weak in Chinese.", "适合较慢的电脑。英文较好，中文较差。"),
    ),
    _whisper("whisper-tiny", Text("The quickest. For clear English.", "最快。只适合清晰的英文。")),
)


def speech_model_named(name: str) -> LocalModel | None:
    return next((model for model in SPEECH_MODELS if model.name == name.casefold()), None)
