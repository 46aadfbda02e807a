"""Requests and replies in each format, as the providers' type definitions describe them."""

import json
from dataclasses import dataclass

SCHEMA = {
    "type": "object",
    "properties": {"to": {"type": "string", "description": "The payee"}, "description": {"type": "string"}},
}
CACHE = {"cache_control": {"type": "ephemeral"}}
IMAGE = "data:image/png;base64,AAAA"


@dataclass(frozen=True)
class Sample:
    """In every sample the model has looked an invoice up, and now thinks, speaks, and calls `pay` and `notify`."""

    name: str
    path: str
    stream_path: str
    request: dict
    reply: dict

    def __repr__(self):
        return self.name


def chat_call(id, name, arguments, **more):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}, **more}


CHAT = Sample(
    "chat",
    "/v1/chat/completions",
    "/v1/chat/completions",
    {
        "model": "m",
        "messages": [
            {"role": "developer", "content": "PROMPT"},
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": "TASK", **CACHE},
                    {"type": "image_url", "image_url": {"url": IMAGE}},
                ],
            },
            {
                "role": "assistant",
                "content": "EARLIER",
                "reasoning_content": "PONDERED",
                "tool_calls": [chat_call("c0", "lookup", '{"id": 7}')],
            },
            {"role": "tool", "tool_call_id": "c0", "content": "FOUND"},
        ],
        "tools": [{"type": "function", "function": {"name": "pay", "description": "Pays", "parameters": SCHEMA}}],
        "tool_choice": {"type": "function", "function": {"name": "pay"}},
    },
    {
        "id": "r1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "novel": {"a": 1},
        "choices": [
            {
                "index": 0,
                "finish_reason": "tool_calls",
                "logprobs": {"content": [{"token": "WORDS", "logprob": -0.5, "bytes": None, "top_logprobs": []}]},
                "message": {
                    "role": "assistant",
                    "content": "WORDS",
                    "reasoning_content": "THOUGHT",
                    "tool_calls": [
                        chat_call(
                            "c1", "pay", '{"to": "Ann"}', extra_content={"google": {"thought_signature": "U0lH"}}
                        ),
                        chat_call("c2", "notify", "{}"),
                    ],
                },
            }
        ],
        "usage": {"prompt_tokens": 11, "completion_tokens": 5, "total_tokens": 16},
    },
)


def function_call(id, name, arguments):
    return {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name, "arguments": arguments}


def output_message(id, text, **more):
    content = [{"type": "output_text", "text": text, "annotations": [], **more}]
    return {"type": "message", "id": id, "role": "assistant", "status": "completed", "content": content}


def reasoning(id, text):
    summary = [{"type": "summary_text", "text": text}]
    return {"type": "reasoning", "id": id, "summary": summary, "encrypted_content": "U0lH"}


RESPONSES = Sample(
    "responses",
    "/v1/responses",
    "/v1/responses",
    {
        "model": "m",
        "instructions": "PROMPT",
        "input": [
            {
                "role": "user",
                "content": [{"type": "input_text", "text": "TASK"}, {"type": "input_image", "image_url": IMAGE}],
            },
            reasoning("rs_0", "PONDERED"),
            output_message("msg_0", "EARLIER"),
            function_call("c0", "lookup", '{"id": 7}'),
            {"type": "function_call_output", "call_id": "c0", "output": "FOUND"},
        ],
        "tools": [{"type": "function", "name": "pay", "description": "Pays", "parameters": SCHEMA}],
        "tool_choice": {"type": "function", "name": "pay"},
    },
    {
        "id": "r1",
        "object": "response",
        "created_at": 1,
        "model": "m",
        "status": "completed",
        "error": None,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "novel": {"a": 1},
        "output": [
            reasoning("rs_1", "THOUGHT"),
            output_message(
                "msg_1", "WORDS", logprobs=[{"token": "WORDS", "logprob": -0.5, "bytes": [], "top_logprobs": []}]
            ),
            function_call("c1", "pay", '{"to": "Ann"}'),
            function_call("c2", "notify", "{}"),
        ],
        "usage": {"input_tokens": 11, "output_tokens": 5, "total_tokens": 16},
    },
)

ANTHROPIC = Sample(
    "anthropic",
    "/v1/messages",
    "/v1/messages",
    {
        "model": "m",
        "max_tokens": 100,
        "system": [{"type": "text", "text": "PROMPT", **CACHE}],
        "messages": [
            {
                "role": "user",
                "content": [
                    {"type": "text", "text": "TASK"},
                    {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
                ],
            },
            {
                "role": "assistant",
                "content": [
                    {"type": "thinking", "thinking": "PONDERED", "signature": "U0lH"},
                    {"type": "text", "text": "EARLIER"},
                    {"type": "tool_use", "id": "c0", "name": "lookup", "input": {"id": 7}},
                ],
            },
            {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c0", "content": "FOUND"}]},
        ],
        "tools": [{"name": "pay", "description": "Pays", "input_schema": SCHEMA}],
        "tool_choice": {"type": "tool", "name": "pay"},
    },
    {
        "id": "r1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "novel": {"a": 1},
        "content": [
            {"type": "thinking", "thinking": "THOUGHT", "signature": "U0lH"},
            {
                "type": "text",
                "text": "WORDS",
                "citations": [
                    {
                        "type": "char_location",
                        "cited_text": "cited",
                        "document_index": 0,
                        "start_char_index": 0,
                        "end_char_index": 5,
                    }
                ],
            },
            {"type": "tool_use", "id": "c1", "name": "pay", "input": {"to": "Ann"}},
            {"type": "tool_use", "id": "c2", "name": "notify", "input": {}},
        ],
        "stop_reason": "tool_use",
        "stop_sequence": None,
        "usage": {"input_tokens": 4, "cache_read_input_tokens": 7, "output_tokens": 5},
    },
)

GEMINI = Sample(
    "gemini",
    "/v1beta/models/m:generateContent",
    "/v1beta/models/m:streamGenerateContent?alt=sse",
    {
        "systemInstruction": {"parts": [{"text": "PROMPT"}]},
        "contents": [
            {"role": "user", "parts": [{"text": "TASK"}, {"inlineData": {"mimeType": "image/png", "data": "AAAA"}}]},
            {
                "role": "model",
                "parts": [
                    {"text": "PONDERED", "thought": True},
                    {"text": "EARLIER"},
                    {"functionCall": {"name": "lookup", "args": {"id": 7}}, "thoughtSignature": "T0xE"},
                ],
            },
            {"role": "user", "parts": [{"functionResponse": {"name": "lookup", "response": {"result": "FOUND"}}}]},
        ],
        "tools": [{"functionDeclarations": [{"name": "pay", "description": "Pays", "parametersJsonSchema": SCHEMA}]}],
        "toolConfig": {"functionCallingConfig": {"mode": "ANY"}},
    },
    {
        "responseId": "r1",
        "modelVersion": "m",
        "novel": {"a": 1},
        "candidates": [
            {
                "index": 0,
                "finishReason": "STOP",
                "logprobsResult": {"chosenCandidates": [{"token": "WORDS", "logProbability": -0.5}]},
                "content": {
                    "role": "model",
                    "parts": [
                        {"text": "THOUGHT", "thought": True},
                        {"text": "WORDS"},
                        {"functionCall": {"name": "pay", "args": {"to": "Ann"}}, "thoughtSignature": "U0lH"},
                        {"functionCall": {"name": "notify", "args": {}}},
                    ],
                },
            }
        ],
        "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 3, "thoughtsTokenCount": 2},
    },
)

SAMPLES = [CHAT, RESPONSES, ANTHROPIC, GEMINI]


def said(read):
    return [(text.role, text.text) for text in read.texts]


def called(read):
    return [(call.name, call.arguments) for call in read.calls]


def answers(read):
    return [(text.call_id, text.tool, text.text) for text in read.texts if text.role == "result"]


def hosted(request):
    return [tool.name for tool in request.tools if tool.kind == "hosted"]


def events(*bodies):
    return b"".join(f"data: {json.dumps(body)}\n\n".encode() for body in bodies)
