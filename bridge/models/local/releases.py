"""The exact files that Deskhand downloads. A hub or a mirror is trusted with nothing but delivering them."""

from typing import NamedTuple


class PinnedFile(NamedTuple):
    name: str
    size: int
    sha256: str


class Release(NamedTuple):
    commit: str
    files: tuple[PinnedFile, ...]


# By repository.
RELEASES = {
    "Qwen/Qwen3-4B-GGUF": Release(
        "bc640142c66e1fdd12af0bd68f40445458f3869b",
        (
            PinnedFile(
                "Qwen3-4B-Q4_K_M.gguf",
                2_497_280_256,
                "7485fe6f11af29433bc51cab58009521f205840f5b4ae3a32fa7f92e8534fdf5",
            ),
        ),
    ),
    "Qwen/Qwen3-0.6B-GGUF": Release(
        "23749fefcc72300e3a2ad315e1317431b06b590a",
        (
            PinnedFile(
                "Qwen3-0.6B-Q8_0.gguf", 639_446_688, "9465e63a22add5354d9bb4b99e90117043c7124007664907259bd16d043bb031"
            ),
        ),
    ),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": Release(
        "31b70e2e869a7173562077fd711b654946d38674",
        (
            PinnedFile("config.json", 908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"),
            PinnedFile("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
            PinnedFile(
                "model.safetensors", 3_422_777_952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"
            ),
        ),
    ),
    "HuggingFaceTB/SmolLM2-135M-Instruct": Release(
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
        (
            PinnedFile("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
            PinnedFile("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
            PinnedFile(
                "model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"
            ),
        ),
    ),
    "openai/whisper-small": Release(
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        (
            PinnedFile("config.json", 1_967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"),
            PinnedFile(
                "generation_config.json", 3_868, "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53"
            ),
            PinnedFile("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
            PinnedFile(
                "model.safetensors", 966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"
            ),
        ),
    ),
    "openai/whisper-base": Release(
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        (
            PinnedFile("config.json", 1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"),
            PinnedFile(
                "generation_config.json", 3_807, "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4"
            ),
            PinnedFile("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
            PinnedFile(
                "model.safetensors", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"
            ),
        ),
    ),
    "openai/whisper-tiny": Release(
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        (
            PinnedFile("config.json", 1_983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"),
            PinnedFile(
                "generation_config.json", 3_747, "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512"
            ),
            PinnedFile("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"),
            PinnedFile(
                "model.safetensors", 151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"
            ),
        ),
    ),
}
