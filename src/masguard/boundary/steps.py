"""Lets blocking and async code share one implementation, written as a generator of steps.

A step is an event to pass through the channel, a `Request` for its whole passage, or a function to call. The generator
gets each step's result back, or its exception.
"""

import inspect
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

from masguard.core import Event, Passage
from masguard.core.offloading import LoopShare

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """An event that an interceptor may answer. The step's result is its `Passage`."""

    event: Event


@dataclass(frozen=True)
class Work:
    """A function that computes for a while, and that async code therefore calls in a thread."""

    function: Callable[[], Any]

    def __call__(self) -> Any:
        return self.function()


Steps: TypeAlias = Generator[Event | Request | Callable[[], Any], Any, T]


class Passing(Protocol):
    def passage(self, event: Event) -> Passage: ...

    async def a_passage(self, event: Event) -> Passage: ...


def drive(tap: Passing, steps: Steps[T]) -> T:
    """Carry out `steps` from blocking code, and return their result."""
    resume: Callable[[Any], Any] = steps.send
    value: Any = None
    while True:
        try:
            step = resume(value)
        except StopIteration as done:
            result: T = done.value
            return result
        try:
            if isinstance(step, Event):
                value = tap.passage(step).event
            else:
                value = tap.passage(step.event) if isinstance(step, Request) else step()
            resume = steps.send
        except BaseException as error:
            resume, value = steps.throw, error


async def a_drive(tap: Passing, steps: Steps[T]) -> T:
    """Carry out `steps` from async code, and return their result. What a function returns is awaited if it can be."""
    resume: Callable[[Any], Any] = steps.send
    value: Any = None
    while True:
        try:
            step = resume(value)
        except StopIteration as done:
            result: T = done.value
            return result
        try:
            if isinstance(step, Event):
                value = (await tap.a_passage(step)).event
            elif isinstance(step, Work):
                value = await LoopShare.current().in_thread(step)
            else:
                value = tap.a_passage(step.event) if isinstance(step, Request) else step()
                value = await value if inspect.isawaitable(value) else value
            resume = steps.send
        except BaseException as error:
            resume, value = steps.throw, error
