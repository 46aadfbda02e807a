"""One replica of a web shop's chat service. It keeps nothing that another replica would miss.

start.py runs two of these. Settings: REDIS_URL, OPERATOR_TOKEN, OPENAI_BASE_URL, OPENAI_API_KEY and OPENAI_MODEL.
"""

import json
import os
import secrets
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from fastapi import Body, Depends, FastAPI, Header, HTTPException, Request
from fastapi.responses import JSONResponse, StreamingResponse
from openai import AsyncOpenAI
from redis.asyncio import Redis

from masguard import Safety_MAS
from masguard.guard import Approval, ApprovalError

PROMPT = "You are the support desk of a web shop. Look an order up before you refund it."
ORDERS = {"A-1042": 59.9, "B-2210": 34.5, "C-77": 1200}
database = Redis.from_url(os.environ["REDIS_URL"])
model = AsyncOpenAI()


async def lookup_order(order_id: str) -> str:
    """Look up an order."""
    return json.dumps({"order_id": order_id, "amount": ORDERS[order_id]}) if order_id in ORDERS else "No such order."


async def issue_refund(order_id: str, amount: float) -> str:
    """Refund an order."""
    await database.rpush("shop:refunds", json.dumps({"order_id": order_id, "amount": amount}))
    return f"Refunded {amount:.2f} for order {order_id}."


def described(tool: Any, **types: str) -> dict[str, Any]:
    schema = {"type": "object", "properties": {name: {"type": kind} for name, kind in types.items()}}
    return {"type": "function", "function": {"name": tool.__name__, "description": tool.__doc__, "parameters": schema}}


TOOLS = {tool.__name__: tool for tool in (lookup_order, issue_refund)}
SPECS = [described(lookup_order, order_id="string"), described(issue_refund, order_id="string", amount="number")]


async def remember(conversation: str, *messages: dict[str, Any]) -> None:
    await database.rpush(f"shop:history:{conversation}", *map(json.dumps, messages))


async def reply(conversation: str, text: str) -> AsyncIterator[str]:
    """The agent's loop, as it would be without masguard."""
    history = [json.loads(each) for each in await database.lrange(f"shop:history:{conversation}", 0, -1)]
    turn: list[dict[str, Any]] = [{"role": "user", "content": text}]
    for _ in range(8):
        messages = [{"role": "system", "content": PROMPT}, *history, *turn]
        said, calls = "", {}
        async for chunk in await model.chat.completions.create(
            model=os.environ.get("OPENAI_MODEL", "scripted"), messages=messages, tools=SPECS, stream=True
        ):
            for delta in (choice.delta for choice in chunk.choices):
                if delta.content:
                    said += delta.content
                    yield delta.content
                for piece in delta.tool_calls or ():
                    function = {"name": piece.function.name, "arguments": ""}
                    call = calls.setdefault(piece.index, {"id": piece.id, "type": "function", "function": function})
                    call["function"]["arguments"] += piece.function.arguments or ""
        turn.append({"role": "assistant", "content": said} | ({"tool_calls": list(calls.values())} if calls else {}))
        for call in calls.values():
            try:
                result = await TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            except (KeyError, TypeError, ValueError) as error:
                result = f"Error: {error}"
            turn.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        if not calls:
            break
    await remember(conversation, *turn)


async def run(task: str) -> str:
    return "".join([piece async for piece in reply(secrets.token_hex(), task)])


safe = Safety_MAS(run, policy=Path(__file__).with_name("policy.yaml"))
safe.start_runtime_monitoring(session_store=os.environ["REDIS_URL"], approvals=True, watch_policy=True, log_alerts=True)
app = FastAPI(title="Support desk")


def operator(authorization: Annotated[str, Header()] = "") -> None:
    """A customer must not be able to approve their own refund."""
    if not secrets.compare_digest(authorization.encode(), f"Bearer {os.environ['OPERATOR_TOKEN']}".encode()):
        raise HTTPException(401, "This needs the operator's token.")


@app.exception_handler(ApprovalError)
async def too_late(request: Request, error: ApprovalError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 409)


@app.post("/chat/{conversation}")
async def chat(conversation: str, text: Annotated[str, Body(media_type="text/plain")]) -> StreamingResponse:
    async def guarded() -> AsyncIterator[str]:
        async with safe.session(conversation):
            async for piece in reply(conversation, text):
                yield piece
        yield "\n"

    return StreamingResponse(guarded(), media_type="text/plain")


@app.get("/approvals", dependencies=[Depends(operator)])
async def approvals() -> list[Approval]:
    return await safe.approvals.a_list()


@app.post("/approvals/{id}/approve", dependencies=[Depends(operator)])
async def approve(id: str) -> str:
    approval = await safe.approvals.a_approve(id, by="operator")
    async with safe.session(approval.session) as session:
        result: str = await session.a_run_approved(id, TOOLS[approval.tool])
    await remember(approval.session, {"role": "assistant", "content": result})
    return result


@app.post("/approvals/{id}/refuse", dependencies=[Depends(operator)])
async def refuse(id: str) -> Approval:
    return await safe.approvals.a_refuse(id, by="operator")


@app.get("/refunds", dependencies=[Depends(operator)])
async def refunds() -> list[Any]:
    return [json.loads(each) for each in await database.lrange("shop:refunds", 0, -1)]
