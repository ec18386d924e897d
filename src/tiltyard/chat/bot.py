"""The client. It acknowledges each interaction at once, and does the work in a thread."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from functools import wraps
from typing import Any, TypeVar, cast

import discord
from discord import app_commands

from tiltyard import rulesets
from tiltyard.chat import commands, convert, posts  # noqa: F401 (they add themselves)
from tiltyard.chat.actions import COMMANDS, GROUPS, OUTDATED, PRESSES, Action, Reply
from tiltyard.chat.channel import Channel
from tiltyard.chat.messages import OPTIONS, said, sentence
from tiltyard.chat.request import Request
from tiltyard.chat.sending import NO_ANSWER, send_unsent
from tiltyard.chat.suggestions import OFFERS, suggestions
from tiltyard.errors import Refused, Remedy, worded
from tiltyard.host import Save
from tiltyard.host.jobs.deadlines import Deadlines, timed

TICK = 2  # seconds between looks at the save, which others may change
PAUSE = 5  # ticks, after a channel has not taken a post
LONGEST_WORK = 14 * 60  # seconds; Discord takes a reply for 15 minutes
LONGEST_LOOK = 1  # seconds, for what can't be deferred; Discord waits for 3

REMEDIES = {
    Remedy.ADMIT_AS_WRITTEN: "or the GM can use /gm enter with as_written",
    Remedy.DRAW: "the GM makes it with /gm draw",
    Remedy.NAME_TOURNAMENT: "give its name",
    Remedy.STANDING_ORDERS: "use /standing",
    Remedy.UNDO_LAST: "/mend last takes back a correction or the draw",
}
POSTS_WAIT = (
    "Discord is not taking the posts of {}. They wait, and none is lost. Check that the bot may "
    "see the channel, send messages and attach files there, or move to another with /gm start."
)

T = TypeVar("T")
log = logging.getLogger("tiltyard.chat")


class Bot(discord.Client):
    def __init__(self, save: Save) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.save = save
        self.owners: set[int] = set()
        self.tree = app_commands.CommandTree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.tree.error(self._not_understood)
        self._add_commands()
        self._one_at_a_time: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        # Not asyncio's own threads: with those all busy, aiohttp can't look Discord's address up.
        self._workers, self._slow_workers = ThreadPoolExecutor(4), ThreadPoolExecutor(2)
        self._posting, self._resolving = asyncio.Lock(), asyncio.Lock()
        self._loops: list[asyncio.Task[None]] = []
        self._pauses: dict[str, int] = {}  # ticks left, by channel
        self._refused: dict[tuple[int, str], str] = {}  # what was typed, to fill its box again
        self._faults: dict[str, str] = {}

    def _add_commands(self) -> None:
        groups = {x: app_commands.Group(name=x, description=does) for x, does in GROUPS.items()}
        for path, action in COMMANDS.items():
            group, _, name = path.rpartition(" ")
            (groups.get(group) or self.tree).add_command(self._command(name, action))
        for one in groups.values():
            self.tree.add_command(one)

    def _command(self, name: str, action: Action) -> app_commands.Command[Any, ..., None]:
        @wraps(action.work)  # the library reads the options from its signature
        async def invoked(interaction: discord.Interaction, **options: Any) -> None:
            if action.box and not any(options.values()):
                await self._open(interaction, action, f"{name}:")
            else:
                await self._answer(
                    interaction, action, lambda request: action.work(request, **options)
                )

        command: Any = app_commands.command(name=name)(cast(Any, invoked))
        app_commands.describe(**action.described)(command)
        if command.get_parameter("game"):
            games = [app_commands.Choice(name=x, value=x) for x in rulesets.names()[:OPTIONS]]
            app_commands.choices(game=games)(command)
        for option in filter(command.get_parameter, OFFERS):
            command.autocomplete(option)(self._suggester(option))
        return command  # type: ignore[no-any-return]

    def _suggester(self, option: str) -> Callable[..., Awaitable[list[app_commands.Choice[str]]]]:
        async def suggest(interaction: discord.Interaction, typed: str) -> list[Any]:
            with suppress(Refused, TimeoutError):
                found = await self._look(interaction, "", suggestions, option, typed)
                return [app_commands.Choice(name=convert.label(x), value=x) for x in found]
            return []

        return suggest

    async def setup_hook(self) -> None:
        assert self.application
        team = self.application.team
        joined = discord.TeamMembershipState.accepted
        members = [one.id for one in team.members if one.membership_state == joined] if team else []
        self.owners |= {*members} or {self.application.owner.id}
        await self.tree.sync()
        self._loops = [asyncio.create_task(_repeat(x)) for x in (self._keep_deadlines, self._post)]

    async def close(self) -> None:
        for loop in self._loops:
            loop.cancel()
        for pool in (self._workers, self._slow_workers):
            pool.shutdown(wait=False, cancel_futures=True)
        await super().close()

    # Answering

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Buttons, menus and boxes. The tree takes commands."""
        if not (custom_id := convert.data_of(interaction).get("custom_id")):
            return
        name, key, *arguments = custom_id.split(":")
        action = PRESSES.get(name, OUTDATED)
        if action.box and interaction.type == discord.InteractionType.component:
            await self._open(interaction, action, custom_id)
        else:
            await self._answer(
                interaction, action, lambda request: action.work(request, *arguments), key
            )

    async def _not_understood(self, interaction: discord.Interaction, error: Exception) -> None:
        """A member's Discord may still list the commands of an older version."""
        if isinstance(error, app_commands.CommandInvokeError):
            await self.on_error("a command")
        else:
            cause = "That command is from another version of the bot; reload Discord."
            await interaction.response.send_message(cause, ephemeral=True)

    async def _open(self, interaction: discord.Interaction, action: Action, custom_id: str) -> None:
        assert action.box
        _, key, *arguments = custom_id.split(":")
        typed = ""
        try:
            with suppress(TimeoutError):
                typed = await self._look(interaction, key, action.box.opens_on, *arguments)
        except Refused as refusal:
            told = said(*_in_words(refusal))[0].text
            await interaction.response.send_message(told, ephemeral=True)
            return
        typed = self._refused.get((interaction.user.id, action.work.__name__), typed)
        await interaction.response.send_modal(convert.window(action.box, custom_id, typed))

    async def _look(
        self, interaction: discord.Interaction, key: str, read: Callable[..., T], *arguments: str
    ) -> T:
        request = convert.request_of(interaction, self.save, self.owners, key)
        async with asyncio.timeout(LONGEST_LOOK):
            return await self.loop.run_in_executor(self._workers, read, request, *arguments)

    async def _answer(
        self,
        interaction: discord.Interaction,
        action: Action,
        work: Callable[[Request], Reply],
        key: str = "",
    ) -> None:
        """The work is done even if Discord can't be told, so a lost connection loses no order."""
        request = convert.request_of(interaction, self.save, self.owners, key)
        in_place = bool(interaction.message and interaction.message.flags.ephemeral)
        private = not action.public
        working = asyncio.create_task(self._work(interaction, action, work, request))
        try:
            await interaction.response.defer(ephemeral=private, thinking=not in_place)
            reply, refused = await working
            # A public deferral can't be made private. It is filled, and then deleted.
            hidden = refused and not private
            if not (refused and in_place):  # a refusal leaves the form as it is
                first = convert.contents(said("...")[0] if hidden else reply.pop(0))
                await interaction.edit_original_response(attachments=first.pop("files"), **first)
            for message in reply:
                contents = convert.contents(message)
                await interaction.followup.send(**contents, ephemeral=private or hidden)
            if hidden:
                await interaction.delete_original_response()
        except NO_ANSWER as error:
            log.warning("A reply did not reach Discord: %s", _cause(error))
            await working
        await self._keep_deadlines()
        self._pauses.clear()
        await self._post()
        if self._pauses:
            for name in await self.loop.run_in_executor(self._workers, request.with_posts_waiting):
                with suppress(*NO_ANSWER):
                    told = said(POSTS_WAIT.format(name))[0].text
                    await interaction.followup.send(told, ephemeral=True)

    async def _work(
        self,
        interaction: discord.Interaction,
        action: Action,
        work: Callable[[Request], Reply],
        request: Request,
    ) -> tuple[Reply, bool]:
        """The reply, and whether it is a refusal. One member's presses keep their order."""
        box = (interaction.user.id, action.work.__name__)
        workers = self._slow_workers if action.slow else self._workers
        try:
            async with (
                asyncio.timeout(LONGEST_WORK),
                nullcontext() if action.slow else self._one_at_a_time[request.account],
            ):
                request.file = await convert.attached(interaction)
                reply = await self.loop.run_in_executor(workers, work, request)
            self._refused.pop(box, None)
            return reply, False
        except Refused as refusal:
            causes = _in_words(refusal)
        except TimeoutError:
            causes = ["That takes longer than Discord will wait."]
        except NO_ANSWER:
            causes = ["The file could not be fetched from Discord; send it again."]
        except Exception:
            await self.on_error(action.work.__name__)
            causes = ["Something went wrong. Whoever runs the bot can see what."]
        if request.typed:
            self._refused[box] = request.typed
            causes.append("What you typed is still in the box, if you open it again.")
        return said(*causes), True

    # Unasked

    async def _keep_deadlines(self) -> None:
        async with self._resolving:
            await asyncio.to_thread(self._resolve_what_is_due)

    def _resolve_what_is_due(self) -> None:
        with self._logged("The save"):
            for one in timed(self.save.database):
                with self._logged(f"The deadline of tournament {one}"):
                    Deadlines(self.save.tournament(one)).keep()

    async def _post(self) -> None:
        """Queue the news of each tournament and send it. A channel's fault holds up no other."""
        async with self._posting:
            self._pauses = {place: left - 1 for place, left in self._pauses.items() if left > 1}
            with self._logged("The save"):
                for channel in await asyncio.to_thread(Channel.all, self.save):
                    with self._logged(f"The news of tournament {channel.tournament}"):
                        await asyncio.to_thread(posts.queue_news, channel)
                    if channel.channel not in self._pauses:
                        await self._send(channel)

    async def _send(self, channel: Channel) -> None:
        with self._logged(f"The posts of tournament {channel.tournament}"):
            await send_unsent(self, channel)
            return
        self._pauses[channel.channel] = PAUSE

    @contextmanager
    def _logged(self, what: str) -> Iterator[None]:
        """A fault stops nothing else, and one that lasts is logged once."""
        try:
            yield
            self._faults.pop(what, None)
        except Exception as error:
            if self._faults.get(what) != (cause := _cause(error)):
                log.error("%s: %s. The bot will try again.", what, cause)
            self._faults[what] = cause


async def _repeat(job: Callable[[], Awaitable[None]]) -> None:
    """discord.py's own loop would make up every tick that a sleeping computer has missed."""
    while True:
        await job()
        await asyncio.sleep(TICK)


def _in_words(refusal: Refused) -> list[str]:
    return [sentence(worded(cause, REMEDIES)) for cause in refusal.args]


def _cause(error: Exception) -> str:
    """aiohttp's errors can hold a request's headers, and so the token."""
    if isinstance(error, discord.HTTPException | Refused):
        return str(error)
    return "Discord could not be reached" if isinstance(error, NO_ANSWER) else repr(error)
