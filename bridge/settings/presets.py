"""Providers that the drawer offers by name. Their models are asked for, since any list here would go stale."""

from bridge.protocol.record import Record

PLACEHOLDER = "YOUR-RESOURCE"


class Preset(Record):
    name: str
    base_url: str
    suggested_model: str = ""
    suggested_for_the_bot: str = ""  # It calls no tools, so a far smaller one will do.


def presets() -> list[Preset]:
    return [
        Preset(name="OpenAI", base_url="https://api.openai.com/v1"),
        Preset(name="DeepSeek", base_url="https://api.deepseek.com/v1"),
        Preset(name="Qwen", base_url="https://dashscope.aliyuncs.com/compatible-mode/v1", suggested_model="qwen-plus"),
        Preset(name="Kimi", base_url="https://api.moonshot.cn/v1"),
        Preset(name="Zhipu", base_url="https://open.bigmodel.cn/api/paas/v4"),
        Preset(name="Anthropic", base_url="https://api.anthropic.com/v1"),
        Preset(name="Gemini", base_url="https://generativelanguage.googleapis.com/v1beta/openai"),
        Preset(name="Groq", base_url="https://api.groq.com/openai/v1"),
        Preset(name="Azure", base_url=f"https://{PLACEHOLDER}.openai.azure.com/openai/v1"),
        Preset(name="Ollama", base_url="http://localhost:11434/v1", suggested_for_the_bot="qwen3:0.6b"),
        Preset(name="LM Studio", base_url="http://localhost:1234/v1"),
    ]
