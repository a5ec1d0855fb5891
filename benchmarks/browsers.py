"""The installed Chromium and Firefox, started so that they only open local files. The tests use them too."""

from __future__ import annotations

import os
import shutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

PROGRAMS = {"chromium": ("chromium",), "firefox": ("firefox-esr", "firefox")}

# Playwright itself turns off most of the background networking, updates and telemetry. These turn off the rest.
_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
_FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.sessionhistory.max_total_viewers": 0,  # Playwright waits for Back to load the page again
    "browser.topsites.contile.enabled": False,
    "dom.push.connection.enabled": False,
    "extensions.blocklist.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": False,
}
_FIREFOX_ENVIRONMENT = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # without it, a release ignores the settings' server


def program_of(name: str) -> str | None:
    return next(filter(None, map(shutil.which, PROGRAMS[name])), None)


def launch(playwright: Playwright, name: str) -> Browser:
    if name == "chromium":
        return playwright.chromium.launch(executable_path=program_of(name), args=_CHROMIUM_FLAGS)
    # This channel speaks WebDriver BiDi, so it needs no build of Firefox that is patched for Playwright.
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=program_of(name),
        firefox_user_prefs=_FIREFOX_PREFERENCES,
        env={**os.environ, **_FIREFOX_ENVIRONMENT},
    )
