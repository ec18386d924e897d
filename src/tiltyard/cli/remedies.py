"""Each remedy in the command line's words."""

from tiltyard.errors import Remedy

TOKEN_VARIABLE = "DISCORD_TOKEN"

REMEDIES = {
    Remedy.ADD_TO_SAVE: "--add puts another there",
    Remedy.ADMIT_AS_WRITTEN: "or admit it as written with --lenient",
    Remedy.BOT_TOKEN: "at https://discord.com/developers/applications make or open an application, "
    f"press Reset Token under Bot, and put that token in the environment variable {TOKEN_VARIABLE}",
    Remedy.DRAW: "make it with `tiltyard draw`",
    Remedy.EXPORT: "check what `tiltyard export` prints",
    Remedy.FORCE: "enter their orders, or use --force",
    Remedy.LIST_HOUSE_RULES: "`tiltyard house-rules` lists them",
    Remedy.NAME_RULES: "say which with --rules",
    Remedy.NAME_TOURNAMENT: "say which with --tournament",
    Remedy.NEW_SAVE: "`tiltyard new` makes one",
    Remedy.RESTORE: "go back to a backup with `tiltyard restore`",
    Remedy.SAMPLE: "estimate them with match --times",
    Remedy.STANDING_ORDERS: "use `tiltyard standing`",
    Remedy.UNDO_LAST: "--last takes back a correction or the draw",
}
