"""One turn of a tool loop over each maker's own SDK, as an app would write it."""

import json
from dataclasses import dataclass

import anthropic
import openai
from google import genai
from google.genai import types

SCHEMA = {"type": "object", "properties": {"to": {"type": "string"}}}


@dataclass
class Turn:
    text: str
    calls: list
    """Of (name, arguments)."""


class Chat:
    error = openai.APIStatusError

    def __init__(self, root, streamed):
        self.client = openai.OpenAI(base_url=f"{root}/v1", api_key="none", max_retries=0)
        self.streamed = streamed
        self.history = [{"role": "system", "content": "PROMPT"}, {"role": "user", "content": "TASK"}]

    def ask(self):
        tools = [{"type": "function", "function": {"name": "pay", "description": "Pays", "parameters": SCHEMA}}]
        options = {"model": "m", "messages": self.history, "tools": tools}
        if self.streamed:
            with self.client.chat.completions.stream(**options) as stream:
                pieces = [event.delta for event in stream if event.type == "content.delta"]
                message = stream.get_final_completion().choices[0].message
            assert "".join(pieces) == (message.content or "")
        else:
            message = self.client.chat.completions.create(**options).choices[0].message
        self.history.append(message.model_dump(exclude_none=True))
        self.calls = message.tool_calls or []
        return Turn(message.content or "", [(c.function.name, json.loads(c.function.arguments)) for c in self.calls])

    def answer(self, text):
        self.history += [{"role": "tool", "tool_call_id": call.id, "content": text} for call in self.calls]


class Responses(Chat):
    def __init__(self, root, streamed):
        super().__init__(root, streamed)
        self.history = [{"role": "user", "content": "TASK"}]

    def ask(self, **more):
        tools = [{"type": "function", "name": "pay", "description": "Pays", "parameters": SCHEMA}]
        options = {"model": "m", "instructions": "PROMPT", "input": self.history, "tools": tools, **more}
        if self.streamed:
            with self.client.responses.stream(**options) as stream:
                pieces = [event.delta for event in stream if event.type == "response.output_text.delta"]
                self.response = stream.get_final_response()
            assert "".join(pieces) == self.response.output_text
        else:
            self.response = self.client.responses.create(**options)
        self.history += self.response.output
        self.calls = [item for item in self.response.output if item.type == "function_call"]
        return Turn(self.response.output_text, [(call.name, json.loads(call.arguments)) for call in self.calls])

    def answer(self, text):
        self.history += [{"type": "function_call_output", "call_id": c.call_id, "output": text} for c in self.calls]


class Messages:
    error = anthropic.APIStatusError

    def __init__(self, root, streamed):
        self.client = anthropic.Anthropic(base_url=root, api_key="none", max_retries=0)
        self.streamed = streamed
        self.history = [{"role": "user", "content": "TASK"}]

    def ask(self):
        tools = [{"name": "pay", "description": "Pays", "input_schema": SCHEMA}]
        options = {"model": "m", "max_tokens": 100, "system": "PROMPT", "messages": self.history, "tools": tools}
        if self.streamed:
            with self.client.messages.stream(**options) as stream:
                message = stream.get_final_message()
        else:
            message = self.client.messages.create(**options)
        self.history.append({"role": "assistant", "content": message.content})
        self.calls = [block for block in message.content if block.type == "tool_use"]
        text = "".join(block.text for block in message.content if block.type == "text")
        return Turn(text, [(call.name, call.input) for call in self.calls])

    def answer(self, text):
        blocks = [{"type": "tool_result", "tool_use_id": call.id, "content": text} for call in self.calls]
        self.history.append({"role": "user", "content": blocks})


class Gemini:
    error = genai.errors.APIError

    def __init__(self, root, streamed):
        self.client = genai.Client(api_key="none", vertexai=False, http_options={"base_url": root})
        self.streamed = streamed
        self.history = [types.UserContent("TASK")]

    def ask(self):
        tools = [{"function_declarations": [{"name": "pay", "description": "Pays", "parameters": SCHEMA}]}]
        options = {"model": "m", "contents": self.history, "config": {"system_instruction": "PROMPT", "tools": tools}}
        models = self.client.models
        chunks = (
            list(models.generate_content_stream(**options)) if self.streamed else [models.generate_content(**options)]
        )
        self.history += [chunk.candidates[0].content for chunk in chunks]
        parts = [part for chunk in chunks for part in chunk.parts]
        self.calls = [part.function_call for part in parts if part.function_call]
        text = "".join(part.text for part in parts if part.text and not part.thought)
        return Turn(text, [(call.name, call.args) for call in self.calls])

    def answer(self, text):
        parts = [types.Part.from_function_response(name=call.name, response={"result": text}) for call in self.calls]
        self.history.append(types.UserContent(parts))


CLIENTS = {"chat": Chat, "responses": Responses, "anthropic": Messages, "gemini": Gemini}
