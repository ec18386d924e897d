"""The client. It acknowledges each interaction at once, and does the work in a thread."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from typing import Any, cast

import discord
from discord import app_commands
from discord.ext import tasks

from tiltyard import rulesets
from tiltyard.chat import commands, convert, posts  # noqa: F401 (they add themselves)
from tiltyard.chat.actions import COMMANDS, GROUPS, OUTDATED, PRESSES, Action, Reply
from tiltyard.chat.channel import Channel
from tiltyard.chat.messages import OPTIONS, said, sentence
from tiltyard.chat.request import Request
from tiltyard.chat.sending import NO_ANSWER, send_unsent
from tiltyard.errors import Refused, Remedy, worded
from tiltyard.host import Save
from tiltyard.host.jobs.deadlines import Deadlines, timed

TICK = 2  # seconds between looks at the save, which others may change
LONGEST_PAUSE = 60  # seconds, while Discord takes no post
LONGEST_WORK = 14 * 60  # seconds; Discord takes a reply for 15 minutes
SLOW_AT_ONCE = 2

REMEDIES = {
    Remedy.ADMIT_AS_WRITTEN: "or the GM can use /gm enter with as_written",
    Remedy.DRAW: "the GM makes it with /gm draw",
    Remedy.NAME_TOURNAMENT: "give its name",
    Remedy.STANDING_ORDERS: "use /standing",
    Remedy.UNDO_LAST: "/mend last takes back a correction or the draw",
}
POSTS_WAIT = (
    "Discord is not taking the bot's posts. They wait, and none is lost. Check that the bot may "
    "see the channel, send messages and attach files there, or move to another with /gm start."
)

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
        self._slow, self._posting = asyncio.Semaphore(SLOW_AT_ONCE), asyncio.Lock()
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
        return command  # type: ignore[no-any-return]

    async def setup_hook(self) -> None:
        assert self.application
        team = self.application.team
        joined = discord.TeamMembershipState.accepted
        members = [one.id for one in team.members if one.membership_state == joined] if team else []
        self.owners |= {*members} or {self.application.owner.id}
        await self.tree.sync()
        self.keep_deadlines.start()
        self.keep_posting.start()

    async def close(self) -> None:
        self.keep_deadlines.cancel()
        self.keep_posting.cancel()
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
        typed = self._refused.get((interaction.user.id, action.work.__name__), "")
        await interaction.response.send_modal(convert.window(action.box, custom_id, typed))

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
        await self.keep_deadlines()
        if not await self.post() and await asyncio.to_thread(request.has_posts_waiting):
            with suppress(*NO_ANSWER):
                await interaction.followup.send(POSTS_WAIT, ephemeral=True)

    async def _work(
        self,
        interaction: discord.Interaction,
        action: Action,
        work: Callable[[Request], Reply],
        request: Request,
    ) -> tuple[Reply, bool]:
        """The reply, and whether it is a refusal. One member's presses keep their order."""
        box = (interaction.user.id, action.work.__name__)
        try:
            async with (
                asyncio.timeout(LONGEST_WORK),
                self._slow if action.slow else self._one_at_a_time[request.account],
            ):
                request.file = await convert.attached(interaction)
                reply = await asyncio.to_thread(work, request)
            self._refused.pop(box, None)
            return reply, False
        except Refused as refusal:
            causes = [sentence(worded(cause, REMEDIES)) for cause in refusal.args]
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

    @tasks.loop(seconds=TICK)
    async def keep_deadlines(self) -> None:
        await asyncio.to_thread(self._keep_deadlines)

    def _keep_deadlines(self) -> None:
        with self._logged("The save"):
            for one in timed(self.save.database):
                with self._logged(f"The deadline of tournament {one}"):
                    Deadlines(self.save.tournament(one)).keep()

    @tasks.loop(seconds=TICK)
    async def keep_posting(self) -> None:
        pause = TICK if await self.post() else 2 * (self.keep_posting.seconds or TICK)
        if (pause := min(pause, LONGEST_PAUSE)) != self.keep_posting.seconds:
            self.keep_posting.change_interval(seconds=pause)

    async def post(self) -> bool:
        """Queue the news of each tournament and send it. False if any is left."""
        async with self._posting:
            left = 1
            with self._logged("The save"):
                channels = await asyncio.to_thread(Channel.all, self.save)
                left = len(channels)
                for channel in channels:
                    with self._logged(f"The posts of tournament {channel.tournament}"):
                        await asyncio.to_thread(posts.queue_news, channel)
                        await send_unsent(self, channel)
                        left -= 1
            return not left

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


def _cause(error: Exception) -> str:
    """aiohttp's errors can hold a request's headers, and so the token."""
    if isinstance(error, discord.HTTPException | Refused):
        return str(error)
    return "Discord could not be reached" if isinstance(error, NO_ANSWER) else repr(error)
