"""Answers from a person at a terminal, or from a pipe, a line each."""

import sys
import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

import click

from tiltyard.text import MAX_FILE_BYTES, decode, printable, tidy

_HABIT = 0.4  # seconds in which an Enter after a one-key answer belongs to that answer


class Prompt(NamedTuple):
    lines: Sequence[str]  # the last is the one to answer on
    hint: str
    status: Sequence[str] = ()
    secret: bool = False
    keys: str = ""  # each answers at once, without Enter


class Keyboard(Protocol):
    is_person: bool

    def ask(self, prompt: Prompt) -> str:
        """Raises EOFError when there will be no more answers."""


class _Pipe:
    is_person = False

    def ask(self, prompt: Prompt) -> str:
        click.echo("\n".join(map(printable, prompt.lines)) + " ", err=True, nl=False)
        line = sys.stdin.buffer.readline(MAX_FILE_BYTES + 1)
        click.echo("" if prompt.secret else tidy(line[:200].decode(errors="replace")), err=True)
        if not line:
            raise EOFError
        return decode(line, "the input")


class _Terminal:
    is_person = True

    def __init__(self) -> None:
        from prompt_toolkit import PromptSession
        from prompt_toolkit.history import DummyHistory
        from prompt_toolkit.output import create_output

        self.session: PromptSession[str] = PromptSession(
            output=create_output(sys.stderr),
            history=DummyHistory(),  # which would give a secret choice away
            erase_when_done=True,
        )
        self._keyed_at = 0.0

    def ask(self, prompt: Prompt) -> str:
        *above, last = map(printable, prompt.lines)
        width = max(self.session.output.get_size().columns - 1, 40)
        parts = [("fg:ansibrightblack", prompt.hint.rjust(width))]
        parts += [("fg:ansicyan", printable(line)) for line in prompt.status]
        parts += [("", line) for line in above]
        # prompt_toolkit cuts off long lines above the one it answers on.
        wrapped = [
            (style, textwrap.fill(line, width, subsequent_indent="    ") + "\n")
            for style, line in parts
        ]
        try:
            return self.session.prompt(
                [*wrapped, ("bold", f"{last} ")],
                is_password=prompt.secret,
                key_bindings=self._bindings(prompt.keys),
            )
        except KeyboardInterrupt:
            raise EOFError from None

    def _bindings(self, keys: str) -> Any:
        from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
        from prompt_toolkit.keys import Keys

        bindings = KeyBindings()

        def at_once(event: KeyPressEvent) -> None:
            # More keys right behind this one are a paste that the terminal did not announce.
            if event.current_buffer.text or event.key_processor.input_queue:
                event.current_buffer.insert_text(event.data)
            else:
                self._keyed_at = time.monotonic()
                event.app.exit(result=event.data)

        def enter(event: KeyPressEvent) -> None:
            if event.current_buffer.text or time.monotonic() - self._keyed_at > _HABIT:
                event.app.exit(result=event.current_buffer.text)

        def paste(event: KeyPressEvent) -> None:
            if "\n" in (text := event.data.replace("\r", "\n")):
                event.app.exit(result=event.current_buffer.text + text)
            else:
                event.current_buffer.insert_text(text)

        for key in keys:
            bindings.add(key)(at_once)
        bindings.add("enter")(enter)
        bindings.add(Keys.BracketedPaste)(paste)
        bindings.add("c-z")(lambda event: event.app.exit(result="undo"))
        return bindings


@contextmanager
def keyboard() -> Iterator[Keyboard]:
    if not sys.stdin.isatty():
        yield _Pipe()
        return
    terminal = _Terminal()
    # Between prompts too, or a secret choice typed ahead would be echoed.
    with terminal.session.input.raw_mode():
        yield terminal
