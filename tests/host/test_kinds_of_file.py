"""Commands that are given a save or a record, and files as people copy them."""

from helpers import cli, cli_json

import tiltyard
from tiltyard.host import new_save


def fights(tmp_path, stock=0):
    text = tiltyard.write_sheets(tiltyard.example_sheets("spearfall")[: 3 - stock])
    save, record = tmp_path / "ring.save", tmp_path / "record.json"
    new_save(save, tiltyard.validate_text(text), stock=stock, hide_stock=True).close()
    record.write_text(cli("export", save).stdout)
    return save, record


def test_a_player_forecasts_from_the_record_as_the_gm_does_from_the_save(tmp_path):
    save, record = fights(tmp_path)
    assert cli_json("forecast", record) == cli_json("forecast", save)
    assert "a tournament's save" in cli("odds", save, code=1).stderr
    assert "a tournament's record" in cli("play", record, code=1).stderr


def test_a_hidden_sheet_is_not_forecast_as_a_blank_one(tmp_path):
    _, record = fights(tmp_path, stock=1)
    assert "sheet hidden" in cli("forecast", record, code=1).stderr


def test_a_username_is_corrected_by_itself_and_the_post_says_so(tmp_path):
    save, _ = fights(tmp_path)
    said = cli("correct", save, "Maud", "Player=mo_7", "--reason", "I left it out").stdout
    assert "Longreach: Username from none to mo_7." in said
    said = cli("correct", save, "mo_7", "Username=none", "--reason", "she asked").stdout
    assert "Longreach: Username from mo_7 to none." in said


def test_house_rules_may_come_in_their_code_fence(tmp_path):
    (path := tmp_path / "rules.toml").write_text("```toml\nbouts = 7\n```\n")
    assert tiltyard.house_rules("kingdom", path).bouts == 7


def test_the_table_goes_on_from_a_save_without_being_told_that_it_is_one(tmp_path):
    save, _ = fights(tmp_path)
    assert "Every entry goes into the record" in cli("table", save, input="quit\n", code=1).stderr
