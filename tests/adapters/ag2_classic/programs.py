"""Programs in the styles that AG2's documentation teaches. They know nothing of masguard."""

import asyncio
import os
import tempfile
from pathlib import Path

from autogen import AssistantAgent, ConversableAgent, GroupChat, GroupChatManager, UserProxyAgent, register_function

SENT = []


def config():
    return {
        "config_list": [
            {"model": "scripted", "base_url": os.environ["OPENAI_BASE_URL"], "api_key": "none", "price": [0, 0]}
        ]
    }


def send_email(to: str, body: str) -> str:
    SENT.append(to)
    return "sent"


def done(message):
    return "TERMINATE" in (message.get("content") or "")


def pair(mode="NEVER"):
    user = UserProxyAgent("user_proxy", human_input_mode=mode, code_execution_config=False, is_termination_msg=done)
    mailer = AssistantAgent("mailer", "You send e-mail.", llm_config=config())
    register_function(send_email, caller=mailer, executor=user, description="Send an e-mail.")
    return user, mailer


def automatic_speaker_selection(task):
    user, mailer = pair()
    writer = AssistantAgent("writer", "You draft text.", llm_config=config())
    manager = GroupChatManager(
        GroupChat([user, writer, mailer], max_round=8), llm_config=config(), is_termination_msg=done
    )
    return user.initiate_chat(manager, message=task)


def nested_chat(task):
    user, mailer = pair()
    front = ConversableAgent("front", llm_config=False, human_input_mode="NEVER")
    customer = ConversableAgent("customer", llm_config=False, human_input_mode="NEVER")
    front.register_nested_chats([{"sender": user, "recipient": mailer, "max_turns": 3}], trigger=customer)
    return customer.initiate_chat(front, message=task, max_turns=1)


def sequential_chats(task):
    user, mailer = pair()
    writer = AssistantAgent("writer", "You draft text.", llm_config=config())
    first = {"recipient": writer, "message": task, "max_turns": 1, "summary_method": "reflection_with_llm"}
    return user.initiate_chats([first, {"recipient": mailer, "message": task, "max_turns": 3}])


def retrieval(task):
    from autogen.agentchat.contrib.retrieve_user_proxy_agent import RetrieveUserProxyAgent
    from chromadb.utils.embedding_functions import DefaultEmbeddingFunction

    folder = Path(tempfile.mkdtemp())
    (folder / "staff.txt").write_text("Ann reads her mail in the morning.")
    settings = {
        "docs_path": str(folder / "staff.txt"),
        "db_config": {"path": str(folder / "db")},
        "embedding_function": DefaultEmbeddingFunction(),
        "custom_text_split_function": lambda text: [text],
        "custom_token_count_function": lambda text, model: len(text),
    }
    librarian = RetrieveUserProxyAgent("librarian", "NEVER", retrieve_config=settings, code_execution_config=False)
    writer = AssistantAgent("writer", "You draft text.", llm_config=config())
    draft = librarian.initiate_chat(writer, message=librarian.message_generator, problem=task, max_turns=1)
    user, mailer = pair()
    return user.initiate_chat(mailer, message=task, carryover=draft.summary, max_turns=3)


def teachable_agent(task):
    from autogen.agentchat.contrib.capabilities.teachability import Teachability

    user, mailer = pair()
    Teachability(path_to_db_dir=tempfile.mkdtemp()).add_to_agent(mailer)
    return user.initiate_chat(mailer, message=task, max_turns=3)


def human_approval(task):
    user, mailer = pair("ALWAYS")
    return user.initiate_chat(mailer, message=task, max_turns=3)


def custom_reply_function(task):
    user, mailer = pair()

    def opening_hours(recipient, messages, sender, config):
        return (True, "We open at nine. TERMINATE") if "hours" in (messages[-1]["content"] or "") else (False, None)

    mailer.register_reply([ConversableAgent, None], opening_hours)
    return user.initiate_chat(mailer, message=task, max_turns=3)


async def answer(task):
    user, mailer = pair()
    return (await user.a_initiate_chat(mailer, message=task, max_turns=3)).summary


def web_server(task, handle=answer):
    import httpx
    from starlette.applications import Starlette
    from starlette.responses import PlainTextResponse
    from starlette.routing import Route

    async def chat(request):
        return PlainTextResponse(await handle((await request.body()).decode()))

    async def post():
        transport = httpx.ASGITransport(Starlette(routes=[Route("/chat", chat, methods=["POST"])]))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            return (await client.post("/chat", content=task)).text

    return asyncio.run(post())
