"""Remember how a rule's exchange of messages ended, so that the judge need not work it out again.

A rule's inputs are the same for a whole class, and right answers mostly give the same replies.
Every request is still sent, and only after the reply to the one before.
"""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.decoding import Frame

MOST_ENDINGS, MOST_BYTES = 24, 64 * 2**20  # for one rule; and of requests, for all rules

Exchange = Callable[[bytes], Frame]


@dataclass(slots=True)
class Turn:
    request: bytes | None = None  # None at an end
    result: Any = None
    after: dict[bytes, "Turn"] = field(default_factory=dict)  # by the reply's digest


def _digest(reply: Frame) -> bytes:
    digest = hashlib.sha256(len(reply[0]).to_bytes(4) + reply[0])
    digest.update(reply[1])
    return digest.digest()


class Replays:
    def __init__(self) -> None:
        self._first: dict[object, Turn] = {}
        self._endings: dict[object, int] = {}
        self._requests: dict[bytes, bytes] = {}  # so that each is kept once
        self._size = 0

    def run(
        self,
        rule: object,
        exchange: Exchange,
        judge: Callable[[Exchange], Any],
        keep: Callable[[], bool],
    ) -> Any:
        """Return what `judge` returns, from memory if these replies have been seen before.

        `judge` must depend on nothing but `rule` and the replies.
        """
        heard: deque[Frame] = deque()
        turn = self._first.get(rule)
        while turn and turn.request is not None:
            heard.append(exchange(turn.request))
            turn = turn.after.get(_digest(heard[-1]))
        if turn:
            return turn.result
        log: list[tuple[bytes, bytes]] = []

        def catching_up(request: bytes) -> Frame:
            reply = heard.popleft() if heard else exchange(request)
            log.append((request, _digest(reply)))
            return reply

        result = judge(catching_up)
        if keep() and self._endings.get(rule, 0) < MOST_ENDINGS and self._size < MOST_BYTES:
            self._add(rule, log, result)
        return result

    def _add(self, rule: object, log: list[tuple[bytes, bytes]], result: Any) -> None:
        self._endings[rule] = self._endings.get(rule, 0) + 1
        turn = self._first.setdefault(rule, Turn())
        for request, reply in log:
            if turn.request is None:
                self._size += 200 + (request not in self._requests) * len(request)
                turn.request = self._requests.setdefault(request, request)
            turn = turn.after.setdefault(reply, Turn())
        turn.result = result
