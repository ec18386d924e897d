"""The main paths in real Firefox, on plain loopback and behind a proxy that speaks HTTPS."""

import shutil
from contextlib import ExitStack
from datetime import UTC, datetime

import pytest
from helpers import cli_json, need
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait
from web.browsing import Stage
from web.hall import serving, sheet_texts
from web.proxy import NAME, behind_https

from tiltyard.host import open_save
from tiltyard.table.joining import Codes

pytestmark = pytest.mark.long


class Firefox:
    """One visitor's browser. Each step waits until the page allows it."""

    def __init__(self, driver):
        self.driver, self.go = driver, driver.get

    def until(self, condition, what=""):
        wait = WebDriverWait(self.driver, 30, 0.1, [WebDriverException])
        return wait.until(lambda _: condition(), what)

    def find(self, path):
        return self.driver.find_element("xpath", f"({path})[1]")

    def press(self, words, tags="self::a or self::button or self::summary or self::label"):
        path = f'//*[{tags}][starts-with(normalize-space(), "{words}")]'
        self.until(lambda: self.find(path).click() or True, f"can't press {words}")

    def box(self, label):
        named = f'//label[contains(., "{label}")]'
        path = f"{named}//*[self::input or self::textarea] | //*[@id = {named}/@for]"
        return self.until(lambda: self.find(path), f"no box for {label}")

    def sees(self, words, where="//main"):
        self.until(lambda: words in self.find(where).text, f"the page never said {words}")


@pytest.fixture(scope="module")
def browsers():
    """Two of them, since the windows of one share their cookies."""
    options = webdriver.FirefoxOptions()
    options.binary_location = need(
        shutil.which("firefox-esr") or shutil.which("firefox"), "Firefox"
    )
    geckodriver = need(shutil.which("geckodriver"), "geckodriver")
    options.add_argument("-headless")
    options.accept_insecure_certs = True
    options.set_preference("network.dns.localDomains", NAME)
    options.set_preference("network.dns.disabled", True)  # so that nothing leaves loopback
    with ExitStack() as stack:
        drivers = (webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) for _ in "ab")
        yield [Firefox(stack.enter_context(driver)) for driver in drivers]


@pytest.fixture(params=["http", "https"])
def server(request, browsers, tmp_path):
    if request.param == "https":
        with behind_https(tmp_path) as served:
            yield served
    else:
        with serving(tmp_path / "new.save") as (_, address, link):
            yield tmp_path / "new.save", address, link


def test_from_an_empty_save_to_a_champion(browsers, server):
    (gm, other), (save, address, link) = browsers, server
    gm.go(link)
    gm.box("Its name").send_keys("The Whitsun Tourney")
    assert "#" not in gm.driver.current_url
    gm.press("Open the entries")
    gm.sees("Where players sign up")
    cookie = next(one for one in gm.driver.get_cookies() if "tiltyard" in one["name"])
    assert cookie["secure"] == cookie["name"].startswith("__Host-") == address.startswith("https")

    other.go(f"{address}/t/1/sign-up")
    other.press("Paste or upload a sheet")
    other.box("Your sheet").send_keys(sheet_texts()[1])
    other.press("Send it to the GM")
    bertran = other.box("The link").get_property("value")
    other.driver.delete_all_cookies()
    other.go(f"{address}/t/1/sign-up")
    other.box("Name").send_keys("Oda")
    other.find('//fieldset[starts-with(legend, "Eye")]//label[normalize-space() = "3"]').click()
    other.sees("4 points left")
    other.press("Sign up", "self::button")
    other.sees("Your sheet is before the GM")
    gm.driver.refresh()
    gm.press("Admit all 2")
    gm.sees("Admitted")
    gm.press("Make the draw")
    gm.sees("The draw is made")

    other.press("Eagle")  # once the page has heard of the draw
    other.press("Seal my order")
    other.sees("Stances: Eagle, Lance", '//*[@id="receipt"]')
    assert cli_json("status", save)["waiting_on"] == ["Bertran Oakenshaw"]
    other.driver.delete_all_cookies()
    other.go(bertran)
    other.press("Write it out instead")
    other.box("Your order in words").send_keys("Egal")
    other.driver.refresh()
    other.sees("What you typed here earlier is back")
    other.press("Seal these words")
    other.sees("did you mean Eagle")
    other.press("Use my standing orders")
    other.sees("as usual", '//*[@id="receipt"]')

    other.driver.delete_all_cookies()
    other.go(address)
    other.sees("2 of 2 orders in")
    gm.driver.refresh()
    gm.press("Resolve", "self::button")
    gm.sees("is champion", "//header")
    other.sees(cli_json("status", save)["champion"], '//*[contains(@class, "champion")]//h2')
    other.find('//a[contains(@class, "tie")]').click()
    other.press("Next", "self::button")
    other.sees("Bout 1")
    assert "Bout 2" not in other.find("//main").text


def test_a_game_night_on_the_gms_screen_and_a_phone(browsers, server):
    (gm, own), (save, _, link) = browsers, server
    with open_save(save) as opened:
        stage = Stage(opened, server, None)
        stage.hall.now = datetime.now(UTC)
        first, second = (host := stage.tournament()).view().ids
        host.orders(f"{first}: as usual\n{second}: as usual")
        own.go(f"{stage.base}/night/join/{Codes(host).new(first)}")
    own.press(f"I am {first}")
    own.sees("No game night is on")
    gm.go(link)
    gm.until(lambda: gm.driver.current_url.endswith("/host"))
    gm.go(f"{stage.base}/night")
    gm.press("Begin the game night")
    gm.press("Begin this match")
    own.until(lambda: own.find('//button[contains(., "Boar")]').click() or True)
    gm.sees(f"{first}: ready")
    gm.press("", 'self::summary and ancestor::*[@id="wanted"]')
    gm.sees("Lion")
    gm.driver.switch_to.active_element.send_keys("4")
    own.sees("to hit")
    own.press("7", "self::button")
    gm.sees("7 (by hand)")
    gm.driver.switch_to.active_element.send_keys("u")
    own.until(lambda: "7 (by hand)" not in own.find("//main").text)
