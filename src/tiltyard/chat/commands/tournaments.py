"""Which tournament a channel holds, and who runs it."""

import re
from collections.abc import Sequence

from discord import Attachment, Role

from tiltyard import rulesets
from tiltyard.api.sheets import house_rules
from tiltyard.chat import posts
from tiltyard.chat.actions import Reply, command, press
from tiltyard.chat.channel import Channel
from tiltyard.chat.commands.turns import clock_in_words
from tiltyard.chat.messages import said
from tiltyard.chat.request import Request
from tiltyard.errors import Refused
from tiltyard.host import Host
from tiltyard.host.access.accounts import Accounts
from tiltyard.host.jobs.deadlines import Deadlines
from tiltyard.host.sequel import add_sequel
from tiltyard.text import listing

HOUSE_RULES = {
    "rules": "House rules, such as bouts=7. Put a | between several.",
    "rules_file": "House rules, as a TOML file",
}


@command(
    "gm",
    {
        "game": "For a new tournament. Leave it out to take up one that is in the save.",
        "name": "The tournament's",
        **HOUSE_RULES,
    },
)
def start(
    request: Request,
    game: str = "",
    name: str = "",
    rules: str = "",
    rules_file: Attachment | None = None,
) -> Reply:
    """Hold a tournament in this channel, with you as its GM."""
    channels = Channel.all(request.save)
    if not request.owns_bot and not any(map(request.runs, channels)):
        raise Refused("only the bot's owner, or a GM in this server, may start a tournament")
    if request.lacking:
        raise Refused(f"the bot needs these permissions here: {listing(request.lacking)}")
    if not game and (rules or rules_file or not request.save.tournaments()):
        raise Refused(f"say which game: {listing(rulesets.names(), 'or')}")
    house = house_rules(game, request.house_changes(rules)) if game else None
    host = None if house else request.save.tournament(name or None)
    with request.save.database.transaction() as connection:
        request.save.database.lock(connection)
        _check_free(request, host, Channel.all(request.save))
        if house:
            host = request.save.new(house, name)
        assert host
        posts.queue_opening(
            Channel.open(request.save, host, request.server, request.places[0], request.account)
        )
    view = host.view()
    players = Accounts(host).players(view)
    untied = [one for one in view.tournament.remaining() if one not in (*view.stock, *players)]
    return said(
        f"{host.name} is held in this channel.",
        "" if view.turn else "Admit the sheets that come with /gm admit, and then use /gm draw.",
        f"Say with /gm player who plays {listing(untied)}." if untied else "",
        clock_in_words(view.clock),
    )


def _check_free(request: Request, host: Host | None, channels: Sequence[Channel]) -> None:
    own = [one for one in channels if host and one.tournament == host.id]
    if host and not request.owns_bot and not any(map(request.runs, own)):
        raise Refused(f"only the bot's owner, or its own GM, may move {host.name} here")
    for other in (one for one in channels if one.channel == request.places[0]):
        is_over = other.host.view().champion
        if request.runs(other) if other in own else not is_over:
            way = "name a game, or use /gm sequel" if is_over else "/gm abandon gives it up"
            raise Refused(f"{other.host.name} is held in this channel already; {way}")


@command("gm", {"role": "Leave it out to be the only GM again"})
def role(request: Request, role: Role | None = None) -> Reply:
    """Let a role's members act as GM too."""
    request.as_gm()
    if role and role.is_default():
        raise Refused("that would make everyone a GM; choose another role")
    request.channel.change({"role": str(role.id) if role else ""})
    return said(f"Members of {role.name} are GMs too." if role else "No role makes a GM now.")


@command(
    "gm",
    {"name": "The new tournament's", "carry": "What entrants keep, such as training, gear or all"},
)
def sequel(request: Request, name: str = "", carry: str = "") -> Reply:
    """After the final, open the next tournament with the same players, rules and clock."""
    old, here = request.as_gm(), request.channel
    kept = [word for word in re.findall(r"\w+", carry) if word.lower() != "and"]
    with old.transaction():
        host = add_sequel(request.save, old, name, kept)
        old.view().clock.unless_passed(old.now()).store(host.repository)
        channel = Channel.open(request.save, host, here.server, here.channel, here.gm)
        channel.change({"role": here.role})
        posts.queue_opening(channel)
    return said(
        f"{host.name} is open. Others may sign up until you use /gm draw.",
        clock_in_words(host.view().clock),
    )


@command("gm")
def abandon(request: Request) -> Reply:
    """Give up the tournament, and free its channel. It asks first."""
    button = request.channel.button("Abandon it", "abandon_now", colour="danger")
    return said(
        f"This stops the posts, buttons and clock of {request.as_gm().name}. It stays in the save, "
        "and the bot's owner can take it up again with /gm start.",
        rows=[[button]],
    )


@press()
def abandon_now(request: Request) -> Reply:
    with (host := request.as_gm()).transaction():
        if host.view().deadline:
            Deadlines(host).pause()
        Channel.close(request.save, host)
    return said(f"{host.name} is no longer held here.")
