"""The models that Deskhand can fetch by name."""

from dataclasses import dataclass

from bridge.language import Text
from bridge.models.local.releases import RELEASES, Release

CONTEXT_TOKENS = 8192


@dataclass(frozen=True)
class LocalModel:
    name: str
    repository: str
    file_name: str
    note: Text
    needs_conversion: bool = False  # The repository holds safetensors, from which `file_name` is made.

    @property
    def release(self) -> Release:
        return RELEASES[self.repository]

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.release.files)


# Best first.
CATALOGUE = (
    LocalModel(
        name="Qwen3-4B",
        repository="Qwen/Qwen3-4B-GGUF",
        file_name="Qwen3-4B-Q4_K_M.gguf",
        note=Text("The best choice. Chinese and English.", "首选。支持中文和英文。"),
    ),
    LocalModel(
        name="Qwen3-0.6B",
        repository="Qwen/Qwen3-0.6B-GGUF",
        file_name="Qwen3-0.6B-Q8_0.gguf",
        note=Text(
            "For a slow PC. Chinese and English, with more mistakes.", "适合较慢的电脑。支持中英文，但更容易出错。"
        ),
    ),
    LocalModel(
        name="SmolLM2-1.7B",
        repository="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        file_name="SmolLM2-1.7B-Q8_0.gguf",
        note=Text("A last resort. English only, for simple file jobs.", "备用。只支持英文，只能做简单的文件操作。"),
        needs_conversion=True,
    ),
)

TEST_MODEL = LocalModel(
    name="SmolLM2-135M",
    repository="HuggingFaceTB/SmolLM2-135M-Instruct",
    file_name="SmolLM2-135M-Q8_0.gguf",
    note=Text("For tests. Too small to work on files.", "仅供测试。模型太小，无法处理文件。"),
    needs_conversion=True,
)

KNOWN_MODELS = (*CATALOGUE, TEST_MODEL)


def named(name: str) -> LocalModel | None:
    return next((model for model in KNOWN_MODELS if model.name.casefold() == name.casefold()), None)
