"""A stand-in for each provider: its documented address, what it refuses, and how it streams."""

import json
import re
import uuid

from tests.models import provider_rules as rules
from tests.models.stand_in import KEY, MODEL, StandIn
from tests.support.model_server import Plain, chunk, fragment, refuses

_EVERYWHERE = (rules.each_call_has_its_result, rules.names_are_plain, rules.parameters_are_an_object)


class OpenAI(StandIn):
    rules = (*_EVERYWHERE, rules.at_most_128_tools, rules.ids_are_short)


class Azure(StandIn):
    address = "https://accounts.openai.azure.com/openai/v1"
    rules = (*OpenAI.rules, rules.descriptions_are_short)

    def chunks(self, step):
        yield {"choices": [], "prompt_filter_results": [{"prompt_index": 0}]}
        yield from super().chunks(step)


class DeepSeek(StandIn):
    address, reasoning_field = "https://api.deepseek.com/v1", "reasoning_content"
    rules = (*_EVERYWHERE, rules.every_reply_has_its_reasoning)


class Qwen(StandIn):
    address, reasoning_field = "https://dashscope.aliyuncs.com/compatible-mode/v1", "reasoning_content"
    rules = _EVERYWHERE
    # can1357/oh-my-pi#8476: the limit of tokens a minute, with no Retry-After.
    too_fast = refuses(
        429,
        "You exceeded your current quota, please check your plan and billing details. "
        "For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit",
        type="insufficient_quota",
        code="insufficient_quota",
    )

    def call(self, index, name, arguments):
        yield fragment(index, self.call_id(index, name), name, "")
        yield fragment(index, "", arguments=arguments)


class Kimi(StandIn):
    address, reasoning_field = "https://api.moonshot.cn/v1", "reasoning_content"
    rules = (
        *(*_EVERYWHERE, rules.every_call_has_its_reasoning, rules.every_value_has_a_type),
        *(rules.no_type_beside_any_of, rules.nothing_beside_a_reference),
    )

    def call_id(self, index, name):
        return f"functions.{name}:{index}"


class Zhipu(StandIn):
    address, reasoning_field = "https://open.bigmodel.cn/api/paas/v4", "reasoning_content"
    rules = _EVERYWHERE


class Anthropic(StandIn):
    address = "https://api.anthropic.com/v1"
    rules = (*_EVERYWHERE, rules.ids_are_plain)

    def unauthorized(self, headers, *, is_listing):
        """Jeffser/Alpaca#727: only the chat takes the key as a bearer token."""
        if not is_listing:
            return super().unauthorized(headers, is_listing=False)
        is_right = headers["x-api-key"] == KEY and headers["anthropic-version"] and not headers["authorization"]
        return None if is_right else refuses(401, "Invalid bearer token")


class Gemini(StandIn):
    address = "https://generativelanguage.googleapis.com/v1beta/openai"
    rules = (
        *(*_EVERYWHERE, rules.steps_are_signed, rules.only_keywords_of_gemini, rules.every_value_has_a_type),
        *(rules.arrays_have_items, rules.one_type_each, rules.keywords_suit_the_type, rules.enums_hold_words),
    )

    def listed(self):
        return {"id": f"models/{MODEL}"}

    def chunks(self, step):
        yield chunk(content=step.text)
        for index, (name, arguments) in enumerate(step.calls):
            signature = {} if index else {"extra_content": {"google": {"thought_signature": "c2lnbmVk"}}}
            yield fragment(None, f"function-call-{uuid.uuid4()}", name, json.dumps(arguments), **signature)
        yield chunk("stop")


class Groq(StandIn):
    address, reasoning_field = "https://api.groq.com/openai/v1", "reasoning"
    rules = (*_EVERYWHERE, rules.no_vendor_fields)


class _OwnServer(StandIn):
    context = 32_768

    def unauthorized(self, headers, *, is_listing):
        return None

    def elsewhere(self, method, path, body):
        return Plain(404, {"detail": "Not Found"})

    def is_over_its_context(self, body):
        """As Qwen's tokenizer does, it counts each digit."""
        text = json.dumps([body["messages"], body.get("tools")], ensure_ascii=False)
        digits = len(re.findall(r"\d", text))
        return digits + (len(text) - digits) / 4.5 > self.context


class Ollama(_OwnServer):
    """Its own endpoints answer as those of Ollama 0.24 were seen to."""

    address, reasoning_field = "http://localhost:11434/v1", "reasoning"
    rules = (*_EVERYWHERE, rules.schemas_are_objects, rules.arguments_are_json)
    is_loaded = False

    def elsewhere(self, method, path, body):
        if (method, path) == ("POST", "/api/generate"):
            self.is_loaded = True
            return Plain(200, {"response": "", "done": True, "done_reason": "load"})
        if (method, path) == ("GET", "/api/ps"):
            own = [{"name": f"{MODEL}:latest", "context_length": self.context}] * self.is_loaded
            return Plain(200, {"models": [{"name": "another:latest", "context_length": 262_144}, *own]})
        return Plain(404, "404 page not found")

    def reply_to(self, body):
        """Its server/prompt.go drops the oldest messages, the user's question among them, and says nothing."""
        if self.is_over_its_context(body):
            self.refusals.append("Messages were dropped.")
        return super().reply_to(body)

    def call(self, index, name, arguments):
        yield fragment(0, self.call_id(index, name), name, arguments)


class LmStudio(_OwnServer):
    address, reasoning_field = "http://localhost:1234/v1", "reasoning_content"
    rules = (*_EVERYWHERE, rules.patterns_are_anchored, rules.grammar_is_small)
    is_loaded = False

    def elsewhere(self, method, path, body):
        """zed-industries/zed#25606 shows the list."""
        if (method, path) != ("GET", "/api/v0/models"):
            return Plain(200, {"error": f"Unexpected endpoint or method. ({method} {path})"})
        state = {"state": "loaded", "loaded_context_length": self.context} if self.is_loaded else {}
        return Plain(200, {"data": [{"id": MODEL, "state": "not-loaded", "max_context_length": 131_072} | state]})

    def reply_to(self, body):
        self.is_loaded = True
        if self.is_over_its_context(body):  # Gitlawb/openclaude#353
            self.refusals.append("The number of tokens to keep is greater than the context length")
            return Plain(400, {"error": self.refusals[-1]})
        return super().reply_to(body) if body.get("stream") else Plain(200, {"choices": []})


class Vllm(_OwnServer):
    address, reasoning_field = "http://llm.invalid:8000/v1", "reasoning"
    rules = (*_EVERYWHERE, rules.arguments_are_json)

    def listed(self):
        """modal-labs/modal-examples#843"""
        return {"id": MODEL, "owned_by": "vllm", "max_model_len": self.context}

    def reply_to(self, body):
        if self.is_over_its_context(body):
            self.refusals.append(f"This model's maximum context length is {self.context} tokens.")
            return Plain(400, {"object": "error", "message": self.refusals[-1], "code": 400})
        return super().reply_to(body)

    def call_id(self, index, name):
        return f"chatcmpl-tool-{uuid.uuid4().hex}"


class LlamaServer(Vllm):
    address, reasoning_field = "http://localhost:8080/v1", "reasoning_content"
    rules = LmStudio.rules

    def listed(self):
        """1ay1/agentty#49"""
        return {"id": MODEL, "meta": {"n_ctx": self.context, "n_ctx_train": 40_960}}


_NAMED = (OpenAI, Azure, DeepSeek, Qwen, Kimi, Zhipu, Anthropic, Gemini, Groq, Ollama)
PROVIDERS = {kind.__name__: kind for kind in _NAMED} | {"LM Studio": LmStudio, "vLLM": Vllm, "llama.cpp": LlamaServer}
